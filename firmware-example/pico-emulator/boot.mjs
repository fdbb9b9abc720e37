// Loads a Pico image into rp2040js, with a USB host attached.

import { readFileSync } from 'node:fs';
import { ConsoleLogger, LogLevel, Simulator, USBCDC } from 'rp2040js';

// The package has no boot ROM, so we start where the boot loader would jump to.
const VECTOR_TABLE = 0x10000100;
const LINE_STATE_J = 1 << 2;
const PACKET_BYTES = 64;

export function boot(file) {
  const simulator = new Simulator();
  const chip = simulator.rp2040;
  chip.logger = new ConsoleLogger(LogLevel.Error);
  chip.flash.set(readFileSync(file));
  chip.core.VTOR = VECTOR_TABLE;
  chip.core.SP = chip.readUint32(VECTOR_TABLE);
  chip.core.PC = chip.readUint32(VECTOR_TABLE + 4) & ~1;

  // A real host ends a bus reset by itself, and the workaround for erratum E5 waits for that.
  // rp2040js would hold the reset until the firmware acknowledged it.
  chip.usbCtrl.sieStatus |= LINE_STATE_J;

  const port = new USBCDC(chip.usbCtrl);
  // The firmware asks for its first packet before rp2040js knows which endpoint to listen on.
  port.onDeviceConnected = () => (port.pendingReadSize = PACKET_BYTES);
  return { simulator, chip, port };
}

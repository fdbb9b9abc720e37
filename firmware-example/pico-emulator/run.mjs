// Runs a Pico image in rp2040js, with its USB serial port on standard input and output. It ends on
// `quit` or at the end of input. Usage: node run.mjs FILE.bin

import { readFileSync } from 'node:fs';
import { ConsoleLogger, LogLevel, Simulator, USBCDC } from 'rp2040js';

// The package has no boot ROM, so we start where the boot loader would jump to.
const VECTOR_TABLE = 0x10000100;
const PACKET_BYTES = 64;
// As in `broodmate_core::uci`.
const GREETING = 'info string ready:';
const HANG_UP = '\x04';

const simulator = new Simulator();
const chip = simulator.rp2040;
chip.logger = new ConsoleLogger(LogLevel.Error);
chip.flash.set(readFileSync(process.argv[2]));
chip.core.VTOR = VECTOR_TABLE;
chip.core.SP = chip.readUint32(VECTOR_TABLE);
chip.core.PC = chip.readUint32(VECTOR_TABLE + 4) & ~1;

const port = new USBCDC(chip.usbCtrl);
let input = Buffer.alloc(0);
let output = '';
let greeted = false;

process.stdin.on('data', (bytes) => (input = Buffer.concat([input, bytes])));
process.stdin.on('end', () => (input = Buffer.concat([input, Buffer.from(`\n${HANG_UP}\n`)])));
setInterval(() => {
  for (; greeted && input.length > 0 && !port.txFIFO.full; input = input.subarray(1)) {
    port.sendSerialByte(input[0]);
  }
});

// The firmware asks for its first packet before rp2040js knows which endpoint to listen on.
port.onDeviceConnected = () => (port.pendingReadSize = PACKET_BYTES);
port.onSerialData = (bytes) => {
  const lines = (output + Buffer.from(bytes)).split('\n');
  output = lines.pop();
  for (const line of lines) {
    if (!line.startsWith(GREETING)) console.log(line);
    else if (greeted) process.exit();
    else greeted = true;
  }
};

simulator.execute();

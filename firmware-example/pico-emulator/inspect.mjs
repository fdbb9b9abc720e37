// Boots a Pico image, and prints as JSON what a test cannot see on its serial port.
// Usage: node inspect.mjs FILE.bin

import { getDescriptorPacket } from 'rp2040js';
import { boot } from './boot.mjs';

const USB_MUXING = 0x74;
const TO_DIGITAL_PAD = 1 << 2;
const [DEVICE, STRING] = [1, 3];
const SERIAL_NUMBER_INDEX = 16;
const US_ENGLISH = 0x0409;
const MOST_STEPS = 10_000_000;

const { simulator, chip } = boot(process.argv[2]);
const usb = chip.usbCtrl;

// The workaround for erratum E5 switches the controller from its PHY to a GPIO pad.
let worksAroundE5 = false;
const write = usb.writeUint32.bind(usb);
usb.writeUint32 = (offset, value) => {
  worksAroundE5 ||= offset === USB_MUXING && (value & TO_DIGITAL_PAD) !== 0;
  write(offset, value);
};

// Whether the core comes to sleep with nothing left to wake it.
function runUntilAsleep() {
  for (let step = 0; step < MOST_STEPS; step++) {
    const { nanosToNextAlarm } = simulator.clock;
    if (chip.core.waiting && nanosToNextAlarm === 0) return true;
    simulator.clock.tick(chip.core.waiting ? nanosToNextAlarm : 8 * chip.core.executeInstruction());
  }
  return false;
}

function descriptor(type, index, language) {
  let answer = Buffer.alloc(0);
  usb.onEndpointWrite = (_, bytes) => (answer = Buffer.concat([answer, bytes]));
  const request = getDescriptorPacket(type, 64, language);
  request[2] = index;
  usb.sendSetupPacket(request);
  runUntilAsleep();
  return answer;
}

const sleeps = runUntilAsleep();
const index = descriptor(DEVICE, 0, 0)[SERIAL_NUMBER_INDEX];
const serialNumber = index ? descriptor(STRING, index, US_ENGLISH).toString('utf16le', 2) : null;
console.log(JSON.stringify({ worksAroundE5, sleeps, serialNumber }));

// Runs a Pico image in rp2040js, with its USB serial port on standard input and output. It ends on
// `quit` or at the end of input. Usage: node run.mjs FILE.bin

import { boot } from './boot.mjs';

// As in `broodmate_core::uci`.
const GREETING = 'info string ready:';
const HANG_UP = '\x04';

const { simulator, port } = boot(process.argv[2]);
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

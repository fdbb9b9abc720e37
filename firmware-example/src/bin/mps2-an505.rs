//! QEMU's `mps2-an505`, which stands in for a board with a Cortex-M33.

#![no_std]
#![no_main]
#![expect(unsafe_code, reason = "this machine has no HAL")]

use core::time::Duration;

use broodmate_core::uci::Link;
use cortex_m_rt::{entry, exception};

broodmate_firmware::include_board!();

// The secure aliases of the first CMSDK UART, and of the FPGA's counters.
const UART_DATA: *mut u32 = 0x5020_0000 as _;
const UART_STATE: *mut u32 = 0x5020_0004 as _;
const UART_CONTROL: *mut u32 = 0x5020_0008 as _;
const UART_DIVIDER: *mut u32 = 0x5020_0010 as _;
const COUNTER: *mut u32 = 0x5030_2018 as _;
const PRESCALE: *mut u32 = 0x5030_201C as _;

const SEND_AND_RECEIVE: u32 = 0b11;
const SENDER_FULL: u32 = 0b01;
const RECEIVER_FULL: u32 = 0b10;
const CLOCK_MHZ: u32 = 20;

#[entry]
fn main() -> ! {
    static mut MEMORY: Words = [0; BOARD.memory_words];
    write(UART_DIVIDER, 16);
    write(UART_CONTROL, SEND_AND_RECEIVE);
    write(PRESCALE, CLOCK_MHZ - 1);

    // A tick each millisecond ends `wfi`.
    let mut timer = defmt::unwrap!(cortex_m::Peripherals::take()).SYST;
    timer.set_clock_source(cortex_m::peripheral::syst::SystClkSource::Core);
    timer.set_reload(1000 * CLOCK_MHZ);
    timer.enable_interrupt();
    timer.enable_counter();

    broodmate_firmware::run(&BOARD, &mut Mps2 { last_count: 0, micros: 0 }, MEMORY)
}

fn read(register: *mut u32) -> u32 {
    // SAFETY: every caller names a register of this machine.
    unsafe { register.read_volatile() }
}

fn write(register: *mut u32, value: u32) {
    // SAFETY: every caller names a register of this machine, and none of them touches memory.
    unsafe { register.write_volatile(value) }
}

struct Mps2 {
    last_count: u32,
    micros: u64,
}

impl Link for Mps2 {
    fn read(&mut self) -> Option<u8> {
        (read(UART_STATE) & RECEIVER_FULL != 0).then(|| read(UART_DATA) as u8)
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            while read(UART_STATE) & SENDER_FULL != 0 {}
            write(UART_DATA, byte.into());
        }
    }

    fn now(&mut self) -> Duration {
        let count = read(COUNTER);
        self.micros += u64::from(count.wrapping_sub(self.last_count));
        self.last_count = count;
        Duration::from_micros(self.micros)
    }

    fn idle(&mut self) {
        cortex_m::asm::wfi();
    }
}

#[exception]
fn SysTick() {}

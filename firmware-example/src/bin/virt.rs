//! QEMU's `virt`, which stands in for a board with a 32-bit RISC-V core.

#![no_std]
#![no_main]
#![expect(unsafe_code, reason = "this machine has no HAL")]

use core::time::Duration;

use broodmate_core::uci::Link;
use riscv::register::{mie, time};

broodmate_firmware::include_board!();

// A 16550 UART, the timer's comparator, and the device that resets the machine.
const UART_DATA: *mut u8 = 0x1000_0000 as _;
const UART_STATUS: *mut u8 = 0x1000_0005 as _;
const ALARM: *mut u64 = 0x0200_4000 as _;
const FINISHER: *mut u32 = 0x0010_0000 as _;

const HAS_DATA: u8 = 0x01;
const CAN_SEND: u8 = 0x20;
const RESET: u32 = 0x7777;
const NANOS_A_TICK: u64 = 100;

/// The entry point.
#[riscv_rt::entry]
fn main() -> ! {
    static mut MEMORY: Words = [0; BOARD.memory_words];
    let memory = &raw mut MEMORY;
    // SAFETY: interrupts stay off, so the timer only ends `wfi`.
    unsafe { mie::set_mtimer() };
    // SAFETY: `main` runs once, and nothing else can name the static.
    broodmate_firmware::run(&BOARD, &mut Virt, unsafe { &mut *memory })
}

struct Virt;

impl Link for Virt {
    fn read(&mut self) -> Option<u8> {
        // SAFETY: these are the UART's registers.
        unsafe { (UART_STATUS.read_volatile() & HAS_DATA != 0).then(|| UART_DATA.read_volatile()) }
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            // SAFETY: these are the UART's registers.
            unsafe {
                while UART_STATUS.read_volatile() & CAN_SEND == 0 {}
                UART_DATA.write_volatile(byte);
            }
        }
    }

    fn now(&mut self) -> Duration {
        Duration::from_nanos(NANOS_A_TICK * time::read64())
    }

    /// Sleeps for 0.1 ms.
    fn idle(&mut self) {
        // SAFETY: this is the timer's register.
        unsafe { ALARM.write_volatile(time::read64() + 100_000 / NANOS_A_TICK) };
        riscv::asm::wfi();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    reset()
}

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn reset() -> ! {
    loop {
        // SAFETY: this is the reset device's register.
        unsafe { FINISHER.write_volatile(RESET) };
    }
}

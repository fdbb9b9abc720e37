//! The first BBC micro:bit, whose UART is the serial port on its USB socket.

#![no_std]
#![no_main]

use core::time::Duration;

use broodmate_core::uci::{GARBLED, Link};
use broodmate_firmware::cortex_m::Received;
use cortex_m_rt::entry;
use nrf51_hal::gpio::{Level, p0};
use nrf51_hal::pac::{self, Interrupt, TIMER0, UART0, interrupt};
use nrf51_hal::timer::{Periodic, Timer};
use nrf51_hal::uart::{Baudrate, Parity, Pins, Uart};

broodmate_firmware::include_board!();

static RECEIVED: Received<Interrupt> = Received::new(Interrupt::UART0);

#[entry]
fn main() -> ! {
    static mut MEMORY: Words = [0; BOARD.memory_words];
    let chip = defmt::unwrap!(pac::Peripherals::take());

    // The internal oscillator is too inaccurate for a UART.
    nrf51_hal::Clocks::new(chip.CLOCK).enable_ext_hfosc();
    let mut timer = Timer::periodic(chip.TIMER0);
    timer.start(u32::MAX);

    let port = p0::Parts::new(chip.GPIO);
    let txd = port.p0_24.into_push_pull_output(Level::High).degrade();
    let rxd = port.p0_25.into_floating_input().degrade();
    let pins = Pins { txd, rxd, cts: None, rts: None };
    Uart::new(chip.UART0, pins, Parity::EXCLUDED, Baudrate::BAUD115200);
    uart().intenset.write(|enable| enable.rxdrdy().set());

    broodmate_firmware::run(&BOARD, &mut Microbit { timer, last_count: 0, micros: 0 }, MEMORY)
}

/// The HAL sets the UART up, but has no way to receive by interrupt or to tell of an overrun.
#[expect(unsafe_code, reason = "shares a peripheral with its interrupt")]
fn uart() -> &'static pac::uart0::RegisterBlock {
    // SAFETY: the handler touches only the receiver's registers, and the main loop the sender's.
    unsafe { &*UART0::ptr() }
}

struct Microbit {
    /// A 32-bit count of microseconds, which must be read at least once an hour during a search.
    timer: Timer<TIMER0, Periodic>,
    last_count: u32,
    micros: u64,
}

impl Link for Microbit {
    fn read(&mut self) -> Option<u8> {
        RECEIVED.take()
    }

    #[expect(unsafe_code, reason = "the register's description allows no value as safe")]
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            uart().events_txdrdy.reset();
            // SAFETY: any byte may be sent.
            uart().txd.write(|data| unsafe { data.txd().bits(byte) });
            while uart().events_txdrdy.read().bits() == 0 {}
        }
    }

    fn now(&mut self) -> Duration {
        let count = self.timer.read();
        self.micros += u64::from(count.wrapping_sub(self.last_count));
        self.last_count = count;
        Duration::from_micros(self.micros)
    }

    fn idle(&mut self) {
        RECEIVED.wait();
    }
}

#[interrupt]
fn UART0() {
    RECEIVED.fill(|_| {
        if uart().events_error.read().bits() != 0 {
            uart().events_error.reset();
            return Some(GARBLED);
        }
        (uart().events_rxdrdy.read().bits() != 0).then(|| {
            uart().events_rxdrdy.reset();
            uart().rxd.read().rxd().bits()
        })
    });
}

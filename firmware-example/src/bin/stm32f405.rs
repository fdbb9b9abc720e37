//! An STM32F405 board: USART1 sends on PB6 and receives on PB7.
//!
//! Its other pins, PA9 and PA10, are also USB's VBUS and ID, and many boards wire them so.

#![no_std]
#![no_main]

use core::cell::RefCell;
use core::sync::atomic::{AtomicU32, Ordering::SeqCst};
use core::time::Duration;

use broodmate_core::uci::{GARBLED, Link};
use broodmate_firmware::cortex_m::Received;
use cortex_m::peripheral::{SYST, syst::SystClkSource};
use cortex_m_rt::{entry, exception};
use critical_section::Mutex;
use stm32f4xx_hal::pac::{self, Interrupt, USART1, interrupt};
use stm32f4xx_hal::serial::{Rx, Tx};
use stm32f4xx_hal::{nb, prelude::*, rcc};

broodmate_firmware::include_board!();

const CORE_MHZ: u32 = 168;
/// SysTick runs at an eighth of the core's clock.
const COUNTS_PER_MICROSECOND: u32 = CORE_MHZ / 8;
/// The SysTick period. It is long because a busy emulator drops interrupts that come close
/// together.
const LAP_MICROSECONDS: u32 = 500_000;

static LAPS: AtomicU32 = AtomicU32::new(0);
static RECEIVER: Mutex<RefCell<Option<Rx<USART1>>>> = Mutex::new(RefCell::new(None));
static RECEIVED: Received<Interrupt> = Received::new(Interrupt::USART1);

#[entry]
fn main() -> ! {
    static mut MEMORY: Words = [0; BOARD.memory_words];
    let (chip, core) = defmt::unwrap!(pac::Peripherals::take().zip(cortex_m::Peripherals::take()));

    // Keeps the bus clock running in `wfi`, so that a probe can attach to an idle board.
    chip.DBGMCU.cr().modify(|_, debug| debug.dbg_sleep().set_bit());

    // The internal oscillator suits a board with any crystal. QEMU has no clock controller: it
    // runs at full speed from reset, and would leave us waiting for the PLL for ever.
    let has_clock_controller = chip.RCC.cr().read().hsirdy().is_ready();
    let clocks = rcc::Config::hsi();
    let clocks = if has_clock_controller { clocks.sysclk(CORE_MHZ.MHz()) } else { clocks };
    let mut rcc = chip.RCC.freeze(clocks);

    let mut timer = core.SYST;
    timer.set_clock_source(SystClkSource::External);
    timer.set_reload(LAP_MICROSECONDS * COUNTS_PER_MICROSECOND - 1);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();

    let port = chip.GPIOB.split(&mut rcc);
    let pins = (port.pb6, port.pb7.internal_pull_up(true));
    let serial = chip.USART1.serial(pins, 115_200.bps(), &mut rcc);
    let (sender, mut receiver) = defmt::unwrap!(serial.ok()).split();
    receiver.listen();
    critical_section::with(|section| RECEIVER.replace(section, Some(receiver)));

    broodmate_firmware::run(&BOARD, &mut Stm32(sender), MEMORY)
}

struct Stm32(Tx<USART1>);

impl Link for Stm32 {
    fn read(&mut self) -> Option<u8> {
        RECEIVED.take()
    }

    fn write(&mut self, bytes: &[u8]) {
        // Only receiving can fail.
        let _ = self.0.bwrite_all(bytes);
    }

    fn now(&mut self) -> Duration {
        loop {
            let (laps, left) = (LAPS.load(SeqCst), SYST::get_current() / COUNTS_PER_MICROSECOND);
            if laps == LAPS.load(SeqCst) {
                let lap_ends = u64::from(laps + 1) * u64::from(LAP_MICROSECONDS);
                return Duration::from_micros(lap_ends - u64::from(left));
            }
        }
    }

    fn idle(&mut self) {
        RECEIVED.wait();
    }
}

#[exception]
fn SysTick() {
    LAPS.fetch_add(1, SeqCst);
}

#[interrupt]
fn USART1() {
    RECEIVED.fill(|section| match RECEIVER.borrow_ref_mut(section).as_mut()?.read() {
        Ok(byte) => Some(byte),
        Err(nb::Error::Other(_)) => Some(GARBLED),
        Err(nb::Error::WouldBlock) => None,
    });
}

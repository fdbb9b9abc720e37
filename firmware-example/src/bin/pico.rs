//! The Raspberry Pi Pico, as a USB serial port.
//!
//! USB makes a sender wait until we ask for more, so this board needs no queue. Its interrupt only
//! wakes the core.

#![no_std]
#![no_main]

use core::time::Duration;

use broodmate_core::uci::Link;
use cortex_m::peripheral::NVIC;
use cortex_m_rt::entry;
use rp2040_hal::pac::{self, Interrupt, interrupt};
use rp2040_hal::usb::UsbBus;
use rp2040_hal::{Sio, Timer, Watchdog, clocks, gpio};
use usb_device::bus::UsbBusAllocator;
use usb_device::prelude::*;
use usbd_serial::{SerialPort, USB_CLASS_CDC};

broodmate_firmware::include_board!();

const CRYSTAL_HERTZ: u32 = 12_000_000;
/// V-USB's shared vendor and product IDs for serial ports, which are told apart by serial number.
const USB_IDS: UsbVidPid = UsbVidPid(0x16C0, 0x27DD);

#[used]
#[expect(unsafe_code, reason = "the boot ROM looks for it at the start of flash")]
#[unsafe(link_section = ".boot2")]
static BOOT_LOADER: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

#[entry]
fn main() -> ! {
    static mut MEMORY: Words = [0; BOARD.memory_words];
    let mut chip = defmt::unwrap!(pac::Peripherals::take());

    let resets = &mut chip.RESETS;
    let clocks = clocks::init_clocks_and_plls(
        CRYSTAL_HERTZ,
        chip.XOSC,
        chip.CLOCKS,
        chip.PLL_SYS,
        chip.PLL_USB,
        resets,
        &mut Watchdog::new(chip.WATCHDOG),
    );
    let clocks = defmt::unwrap!(clocks.ok());
    let timer = Timer::new(chip.TIMER, resets, &clocks);

    // The HAL's workaround for erratum E5 borrows GPIO15, and reads the revision from SYSINFO.
    gpio::Pins::new(chip.IO_BANK0, chip.PADS_BANK0, Sio::new(chip.SIO).gpio_bank0, resets);
    resets.reset().modify(|_, reset| reset.sysinfo().clear_bit());
    while resets.reset_done().read().sysinfo().bit_is_clear() {}

    let bus = UsbBus::new(chip.USBCTRL_REGS, chip.USBCTRL_DPRAM, clocks.usb_clock, true, resets);
    let bus = UsbBusAllocator::new(bus);
    let serial = SerialPort::new(&bus);
    // The RP2040 has no unique ID, so the player's checksum serves as the serial number.
    let checksum = broodmate_firmware::player_checksum().unwrap_or_default();
    let number = defmt::unwrap!(heapless::format!(18; "broodmate:{checksum:08X}").ok());
    let names = StringDescriptors::default().manufacturer("Broodmate").product("Chess engine");
    let names = [names.serial_number(&number)];
    let device = defmt::unwrap!(UsbDeviceBuilder::new(&bus, USB_IDS).strings(&names).ok());
    let device = defmt::unwrap!(device.max_packet_size_0(64).ok());
    let device = device.device_class(USB_CLASS_CDC).build();

    broodmate_firmware::run(&BOARD, &mut Pico { device, serial, timer }, MEMORY)
}

struct Pico<'a> {
    device: UsbDevice<'a, UsbBus>,
    serial: SerialPort<'a, UsbBus>,
    timer: Timer,
}

impl Pico<'_> {
    /// Answers the USB host, and says whether it has set the port up.
    fn poll(&mut self) -> bool {
        self.device.poll(&mut [&mut self.serial]);
        self.device.state() == UsbDeviceState::Configured
    }
}

impl Link for Pico<'_> {
    fn read(&mut self) -> Option<u8> {
        let mut byte = [0];
        (self.poll() && self.serial.read(&mut byte) == Ok(1)).then_some(byte[0])
    }

    fn write(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            match self.poll().then(|| self.serial.write(bytes)) {
                Some(Ok(count)) => bytes = &bytes[count..],
                _ => self.idle(),
            }
        }
    }

    fn now(&mut self) -> Duration {
        Duration::from_micros(self.timer.get_counter().ticks())
    }

    /// Sleeps until USB needs polling. If the interrupt comes before `wfe`, its return sets the
    /// event register, and `wfe` does not wait.
    #[expect(unsafe_code, reason = "unmasks an interrupt")]
    fn idle(&mut self) {
        // The HAL can miss the end of a packet, and no interrupt would then send the next.
        let _ = self.serial.flush();
        // The controller holds its line high until it is served, so a live request pends again.
        NVIC::unpend(Interrupt::USBCTRL_IRQ);
        // SAFETY: the handler shares nothing, and no critical section relies on the mask.
        unsafe { NVIC::unmask(Interrupt::USBCTRL_IRQ) };
        cortex_m::asm::wfe();
    }
}

#[interrupt]
fn USBCTRL_IRQ() {
    NVIC::mask(Interrupt::USBCTRL_IRQ);
}

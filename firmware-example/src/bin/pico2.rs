//! The Raspberry Pi Pico 2, on one of its Arm cores, as a USB serial port.
//!
//! Embassy's USB stack is polled by hand, with no executor. Its interrupt wakes the core.

#![no_std]
#![no_main]

use core::ops::Range;
use core::pin::{Pin, pin};
use core::task::Poll;
use core::time::Duration;

use broodmate_core::uci::Link;
use cortex_m_rt::entry;
use embassy_futures::poll_once;
use embassy_rp::peripherals::USB;
use embassy_rp::usb::{Driver, InterruptHandler};
use embassy_usb::class::cdc_acm::{CdcAcmClass, State};
use embassy_usb::{Builder, Config};

broodmate_firmware::include_board!();
embassy_rp::bind_interrupts!(struct Interrupts { USBCTRL_IRQ => InterruptHandler<USB>; });

const PACKET_BYTES: usize = 64;

#[entry]
fn main() -> ! {
    static mut MEMORY: Words = [0; BOARD.memory_words];
    let driver = Driver::new(embassy_rp::init(Default::default()).USB, Interrupts);

    // V-USB's shared IDs for serial ports, which are told apart by serial number.
    let (id, mut config) =
        (embassy_rp::otp::get_chipid().unwrap_or(0), Config::new(0x16C0, 0x27DD));
    let number = defmt::unwrap!(heapless::format!(26; "broodmate:{id:016X}").ok());
    (config.manufacturer, config.product) = (Some("Broodmate"), Some("Chess engine"));
    config.serial_number = Some(&number);

    let ([configuration, bos, control], state) = (&mut [[0; 128]; 3], &mut State::new());
    let mut builder = Builder::new(driver, config, configuration, bos, &mut [], control);
    let serial = CdcAcmClass::new(&mut builder, state, PACKET_BYTES as u16);
    let mut device = builder.build();
    let device = pin!(device.run());
    let link = &mut Pico2 { device, serial, packet: [0; PACKET_BYTES], unread: 0..0 };
    broodmate_firmware::run(&BOARD, link, MEMORY)
}

struct Pico2<'a, 'd, F> {
    /// Answers the USB host, and never ends.
    device: Pin<&'a mut F>,
    serial: CdcAcmClass<'d, Driver<'d, USB>>,
    packet: [u8; PACKET_BYTES],
    unread: Range<usize>,
}

impl<F: Future> Pico2<'_, '_, F> {
    /// Answers the USB host, and says whether it has set the port up.
    fn poll(&mut self) -> bool {
        let _ = poll_once(self.device.as_mut());
        poll_once(self.serial.wait_connection()).is_ready()
    }
}

// A transfer does nothing until its endpoint is free, so one that is pending can be dropped.
impl<F: Future> Link for Pico2<'_, '_, F> {
    fn read(&mut self) -> Option<u8> {
        if self.unread.is_empty()
            && self.poll()
            && let Poll::Ready(Ok(length)) = poll_once(self.serial.read_packet(&mut self.packet))
        {
            self.unread = 0..length;
        }
        self.unread.next().map(|index| self.packet[index])
    }

    fn write(&mut self, bytes: &[u8]) {
        // The host holds a full packet back, until a shorter one ends the transfer.
        for packet in bytes.chunks(PACKET_BYTES - 1) {
            while !(self.poll() && poll_once(self.serial.write_packet(packet)).is_ready()) {
                self.idle();
            }
        }
    }

    fn now(&mut self) -> Duration {
        Duration::from_micros(embassy_time::Instant::now().as_micros())
    }

    /// An interrupt since the last poll has set the event register, and then `wfe` does not wait.
    fn idle(&mut self) {
        cortex_m::asm::wfe();
    }
}

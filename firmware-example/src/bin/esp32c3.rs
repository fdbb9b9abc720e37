//! An ESP32-C3, on its built-in USB serial port: GPIO18 and GPIO19.

#![no_std]
#![no_main]

use core::time::Duration;

use broodmate_core::uci::Link;
use esp_hal::clock::CpuClock;
use esp_hal::time::Instant;
use esp_hal::usb::usb_serial_jtag::UsbSerialJtag;
use esp_hal::{Blocking, Config};

broodmate_firmware::include_board!();
esp_bootloader_esp_idf::esp_app_desc!();

#[esp_hal::main]
#[expect(unsafe_code, reason = "this run-time has no safe form of a mutable static")]
fn main() -> ! {
    static mut MEMORY: Words = [0; BOARD.memory_words];
    let (chip, memory) =
        (esp_hal::init(Config::default().with_cpu_clock(CpuClock::max())), &raw mut MEMORY);
    // SAFETY: `main` runs once, and nothing else can name the static.
    broodmate_firmware::run(&BOARD, &mut Esp32(UsbSerialJtag::new(chip.USB_DEVICE)), unsafe {
        &mut *memory
    })
}

struct Esp32(UsbSerialJtag<'static, Blocking>);

impl Link for Esp32 {
    fn read(&mut self) -> Option<u8> {
        self.0.read_byte().ok()
    }

    fn write(&mut self, bytes: &[u8]) {
        let Ok(()) = self.0.write(bytes);
    }

    fn now(&mut self) -> Duration {
        Duration::from_micros(Instant::now().duration_since_epoch().as_micros())
    }

    /// It polls, and does not sleep.
    fn idle(&mut self) {}
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    esp_hal::system::software_reset()
}

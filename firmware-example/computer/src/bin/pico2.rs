//! The computer on a Pico 2. The display's SDA is on GP4 and its SCL on GP5. The buttons Previous,
//! Next and Select join GP13, GP14 and GP15 to ground.

#![no_std]
#![no_main]

use broodmate_core::embed::{Engine, StackBudget};
use chess_computer::{Buttons, Computer, Screen};
use embassy_executor::Spawner;
use embassy_rp::gpio::{Input, Pull};
use embassy_rp::i2c::{Config, I2c};
use embassy_time::Instant;
use panic_halt as _;
use ssd1306::mode::BufferedGraphicsMode;
use ssd1306::prelude::*;
use ssd1306::{I2CDisplayInterface, Ssd1306};
use static_cell::ConstStaticCell;

static PLAYER: &[u8] = include_bytes!("../../player.bin");
static MEMORY: ConstStaticCell<[u64; 48 * 1024]> = ConstStaticCell::new([0; _]);

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let chip = embassy_rp::init(Default::default());
    let mut config = Config::default();
    config.frequency = 400_000;
    let bus =
        I2CDisplayInterface::new(I2c::new_blocking(chip.I2C0, chip.PIN_5, chip.PIN_4, config));
    let mut display = Ssd1306::new(bus, DisplaySize128x64, DisplayRotation::Rotate0)
        .into_buffered_graphics_mode();
    display.init().expect("the display answers");
    let pins = [
        Input::new(chip.PIN_13, Pull::Up),
        Input::new(chip.PIN_14, Pull::Up),
        Input::new(chip.PIN_15, Pull::Up),
    ];

    let clock = || core::time::Duration::from_micros(Instant::now().as_micros());
    let engine =
        Engine::load(PLAYER, MEMORY.take(), StackBudget::kib(64), clock).expect("the player loads");
    let mut computer = Computer::new(engine, Oled(display), Buttons::new(pins));
    loop {
        computer.step().await;
    }
}

type Display<I> = Ssd1306<I, DisplaySize128x64, BufferedGraphicsMode<DisplaySize128x64>>;

struct Oled<I>(Display<I>);

impl<I: WriteOnlyDataCommand> Screen for Oled<I> {
    type Canvas = Display<I>;

    fn show(&mut self, draw: impl FnOnce(&mut Display<I>)) {
        draw(&mut self.0);
        // After an error on the bus, the next frame tries again.
        let _ = self.0.flush();
    }
}

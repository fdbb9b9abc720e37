//! The computer on a desktop, with pins that follow a script and a display in memory.
//!
//! `SCREENSHOT=FILE` names a file for the display, as SVG.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::time::Duration;
use std::{env, fs};

use broodmate_core::Seed;
use broodmate_core::embed::{Engine, Limits, StackBudget};
use chess_computer::Button::{self, Next, Previous, Select};
use chess_computer::{Buttons, Computer, Screen};
use embassy_futures::block_on;
use embassy_time::Instant;
use embedded_graphics::framebuffer::Framebuffer;
use embedded_graphics::image::GetPixel;
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::pixelcolor::raw::{BigEndian, RawU1};
use embedded_graphics::prelude::*;
use embedded_hal::digital::{ErrorType, InputPin};

type Frame = Framebuffer<BinaryColor, RawU1, BigEndian, 128, 64, 1024>;

#[derive(Default)]
struct Bench {
    /// What is held down at each of the next polls.
    script: RefCell<VecDeque<Option<Button>>>,
    frames: RefCell<Vec<Frame>>,
}

struct Pin<'a>(Button, &'a Bench);

impl ErrorType for Pin<'_> {
    type Error = Infallible;
}

impl InputPin for Pin<'_> {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        self.is_low().map(|is_low| !is_low)
    }

    /// Select is the last pin of a poll.
    fn is_low(&mut self) -> Result<bool, Infallible> {
        let mut script = self.1.script.borrow_mut();
        let held = if self.0 == Select { script.pop_front() } else { script.front().copied() };
        Ok(held == Some(Some(self.0)))
    }
}

impl Screen for &Bench {
    type Canvas = Frame;

    fn show(&mut self, draw: impl FnOnce(&mut Frame)) {
        let mut frame = Frame::new();
        draw(&mut frame);
        self.frames.borrow_mut().push(frame);
    }
}

fn svg(frame: &Frame) -> String {
    let lit = frame.bounding_box().points().filter(|&at| frame.pixel(at) == Some(BinaryColor::On));
    let path = String::from_iter(lit.map(|Point { x, y }| format!("M{x} {y}h1")));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="660" viewBox="-2 -2.5 132 68"><rect x="-2" y="-2.5" width="132" height="68"/><path stroke="#bef" d="{path}"/></svg>"##
    )
}

#[test]
fn a_person_moves_takes_back_and_cuts_a_hint_short() {
    let (bench, mut memory) = (Bench::default(), vec![0; 4096]);
    let clock = || Duration::from_micros(Instant::now().as_micros());
    let mut engine =
        Engine::load(include_bytes!("../player.bin"), &mut memory, StackBudget::MIN, clock)
            .unwrap();
    (engine.seed, engine.limits) = (Some(Seed(1)), Limits::default());
    engine.player.book = Default::default();
    let pins = [Previous, Next, Select].map(|button| Pin(button, &bench));
    let mut computer = Computer::new(engine, &bench, Buttons::new(pins));
    let mut press = |buttons: &[Button], later: &[Option<Button>]| {
        for (index, &button) in buttons.iter().enumerate() {
            let later = if index + 1 == buttons.len() { later } else { &[] };
            bench.script.borrow_mut().extend([None, Some(button)].iter().chain(later));
            block_on(computer.step());
        }
        computer
            .game()
            .moves()
            .iter()
            .map(|mv| format!("{}{}", mv.from(), mv.to()))
            .collect::<Vec<_>>()
    };

    // The cursor starts on b1, and e2 is six pieces on.
    let moves = press(&[&[Next; 6][..], &[Select, Next, Select]].concat(), &[]);
    assert!(moves.len() == 2 && moves[0] == "e2e4", "{moves:?}");
    assert_eq!(press(&[&[Previous; 5][..], &[Select]].concat(), &[]), [""; 0]);
    press(&[&[Next; 6][..], &[Select, Next, Select]].concat(), &[]);

    // A hint has no limit here, so only a button can end it. Meanwhile, the display moves.
    let shown = bench.frames.borrow().len();
    press(&[Previous, Select], &[&[None; 30][..], &[Some(Next)]].concat());
    assert!(
        matches!(&bench.frames.borrow()[shown + 2..], [one, two, ..] if one.data() != two.data())
    );
    assert_eq!(press(&[Select], &[]).len(), 4);

    if let Some(file) = env::var_os("SCREENSHOT") {
        press(&[Select, Next], &[]);
        fs::write(file, svg(bench.frames.borrow().last().unwrap())).unwrap();
    }
}

//! Three push buttons.

use embassy_time::Timer;
use embedded_hal::digital::InputPin;

/// Longer than a contact bounces.
const POLL_MILLIS: u64 = 20;

/// A button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// Moves the cursor back.
    Previous,
    /// Moves it on.
    Next,
    /// Chooses what it is on.
    Select,
}

/// The buttons, on pins that are low while they are pressed.
pub struct Buttons<P> {
    pins: [P; 3],
    held: [bool; 3],
}

impl<P: InputPin> Buttons<P> {
    /// The pins are in the order of [`Button`].
    pub fn new(pins: [P; 3]) -> Self {
        Self { pins, held: [false; 3] }
    }

    /// Waits until one goes down.
    pub async fn press(&mut self) -> Button {
        loop {
            Timer::after_millis(POLL_MILLIS).await;
            let was_held = self.held;
            self.held = self.pins.each_mut().map(|pin| pin.is_low().unwrap_or(false));
            if let Some(index) = (0..3).find(|&index| self.held[index] && !was_held[index]) {
                return [Button::Previous, Button::Next, Button::Select][index];
            }
        }
    }
}

//! A chess computer with a small display and three buttons, on any chip that Embassy runs on.
//!
//! Previous and Next move a cursor over the pieces and the commands, and Select chooses. While the
//! computer thinks, any button makes it move at once.

#![no_std]

mod buttons;
mod menu;
mod view;

use broodmate_core::Side;
use broodmate_core::embed::{ChessGame, Engine, Level};
use broodmate_core::game::{Game, Move};
use embassy_time::{Duration, with_timeout};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::DrawTarget;
use embedded_hal::digital::InputPin;

pub use buttons::{Button, Buttons};
use menu::{Item, Menu};
use view::{Status, View};

const FIRST_LEVEL: Level = Level::new(3).unwrap();
const FRAME_TIME: Duration = Duration::from_millis(400);

/// A monochrome display of 128×64 pixels.
pub trait Screen {
    /// Its frame buffer.
    type Canvas: DrawTarget<Color = BinaryColor>;

    /// Lets `draw` fill the buffer, and then shows that.
    fn show(&mut self, draw: impl FnOnce(&mut Self::Canvas));
}

/// The whole device.
pub struct Computer<'a, C, S, P> {
    engine: Engine<'a, C>,
    screen: S,
    buttons: Buttons<P>,
    game: ChessGame,
    person: Side,
    last: heapless::String<8>,
    menu: Menu,
}

impl<'a, C: FnMut() -> core::time::Duration, S: Screen, P: InputPin> Computer<'a, C, S, P> {
    /// A new game, in which the person has White.
    pub fn new(mut engine: Engine<'a, C>, screen: S, buttons: Buttons<P>) -> Self {
        engine.level = FIRST_LEVEL;
        let game = ChessGame::new();
        let (menu, last) = (Menu::of_pieces(&game), heapless::String::new());
        Self { engine, screen, buttons, game, person: Side::First, last, menu }
    }

    /// The game in play.
    pub fn game(&self) -> &ChessGame {
        &self.game
    }

    /// Shows the game, waits for a button, and does what that asks.
    pub async fn step(&mut self) {
        let (game, last) = (&self.game, &self.last);
        let status = Status::Choosing(self.menu.current());
        let view = View { game, person: self.person, level: self.engine.level, last, status };
        self.screen.show(|canvas| drop(view.draw(canvas)));
        match self.buttons.press().await {
            Button::Previous => self.menu.step(-1),
            Button::Next => self.menu.step(1),
            Button::Select => self.select().await,
        }
    }

    async fn select(&mut self) {
        match self.menu.current() {
            Item::Piece(from) => return self.menu = Menu::of_moves(&self.game, from),
            Item::Level => {
                let next = Level::new(self.engine.level.number() + 1);
                return self.engine.level = next.unwrap_or(Level::LOWEST);
            }
            Item::Hint => {
                if let Some(mv) = self.think().await {
                    self.menu = Menu::of_moves(&self.game, mv.from());
                    self.menu.point_at(Item::Move(mv));
                }
                return;
            }
            Item::Move(mv) => self.play(mv),
            Item::Cancel => {}
            Item::Undo => {
                while self.game.take_back().is_some() && !self.is_persons_turn() {}
                self.last.clear();
            }
            Item::Switch => self.person = !self.person,
            Item::New => (self.game, self.last) = Default::default(),
        }
        if !self.is_persons_turn()
            && let Some(mv) = self.think().await
        {
            self.play(mv);
        }
        self.menu = Menu::of_pieces(&self.game);
    }

    fn is_persons_turn(&self) -> bool {
        self.game.position().side_to_move() == self.person
    }

    fn play(&mut self, mv: Move) {
        let san = self.game.san(mv).ok().and_then(|san| heapless::format!("{san}").ok());
        if self.game.play(mv).is_ok() {
            self.last = san.unwrap_or_default();
        }
    }

    /// The computer's move or, on the person's turn, a hint. The display and the buttons stay live.
    async fn think(&mut self) -> Option<Move> {
        let (is_hint, level, person) = (self.is_persons_turn(), self.engine.level, self.person);
        let Self { engine, screen, buttons, game, last, .. } = self;
        let (game, last) = (&*game, &**last);
        let until_a_button = async {
            for frame in 0.. {
                let view = View { game, person, level, last, status: Status::Thinking(frame) };
                screen.show(|canvas| drop(view.draw(canvas)));
                if with_timeout(FRAME_TIME, buttons.press()).await.is_ok() {
                    break;
                }
            }
        };
        let thinking = if is_hint { engine.hint(game) } else { engine.think(game) };
        thinking.run_beside(until_a_button).await.0
    }
}

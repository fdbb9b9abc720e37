//! `broodmate engine`: the core's UCI session on standard input and output.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, BufRead, Write};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use broodmate_core::game::Game;
use broodmate_core::search::Memory;
use broodmate_core::uci::{Action, Interrupt, Port, Session, Setting};
use clap::Args;

use super::common::{GameName, for_game};
use crate::arena::Arena;
use crate::players::{AnyPlayer, CHAMPION};
use crate::{Catalogue, Error, Result, SharedPlayer};

const DEFAULT_HASH: u32 = 16;
const OPTIONS: &[&str] =
    &["Hash type spin default 16 min 1 max 16384", "Genome File type string default <empty>"];

/// Be a UCI engine, for a chess GUI or a tournament tool
#[derive(Args, Default)]
pub struct Arguments {
    /// Who plays [default: champion]
    player: Option<String>,
    /// The game
    #[arg(long, value_enum, default_value_t)]
    game: GameName,
}

impl Arguments {
    pub fn run(self, catalogue: &Catalogue) -> Result<()> {
        let player = AnyPlayer::find(self.player.as_deref().unwrap_or(CHAMPION), catalogue)?;
        for_game!(self.game, |G| {
            let (usual, memory) = (player.local::<G>()?, Arena::new(DEFAULT_HASH)?);
            Engine { player: usual.clone(), usual, memory, catalogue }.serve()
        })
    }
}

struct Engine<'a, G> {
    player: SharedPlayer<G>,
    /// The player of the command line, which an empty `Genome File` returns to.
    usual: SharedPlayer<G>,
    memory: Arena,
    catalogue: &'a Catalogue,
}

impl<G: Game> Engine<'_, G> {
    fn serve(mut self) -> Result<()> {
        let (mut session, mut port) = (Session::new(OPTIONS), Stdio::open()?);
        while let Some(line) = port.next_line() {
            match session.handle(&line, &mut port) {
                Some(Action::Go(go)) => {
                    session.think(&go, &*self.player, Memory::new(self.memory.words()), &mut port)
                }
                Some(Action::NewGame) => self.memory.clear(),
                Some(Action::SetOption(setting)) => {
                    if let Err(error) = self.set(setting) {
                        let error =
                            error.to_string().replace("\n ", ";").replace(char::is_control, " ");
                        port.send(format_args!("info string error: {error}"));
                    }
                }
                Some(Action::Quit) => break,
                _ => {}
            }
        }
        Ok(())
    }

    fn set(&mut self, setting: Setting<'_>) -> Result<()> {
        if setting.is("Hash") {
            let most = Arena::MAX_MEBIBYTES;
            let size = setting.value.parse().ok().filter(|size| (1..=most).contains(size));
            let size =
                size.ok_or_else(|| Error::new(format!("Hash must be from 1 to {most} MiB")))?;
            self.memory = Arena::new(size)?;
        } else if setting.is("Genome File") {
            self.player = match setting.value.trim_matches('"') {
                "" | "<empty>" => self.usual.clone(),
                name => AnyPlayer::find(name, self.catalogue)?.local()?,
            };
            self.memory.clear();
        } else {
            return Err(Error::new(format!("there is no option `{}`", setting.name))
                .mend("`uci` lists them"));
        }
        Ok(())
    }
}

/// Standard input, read ahead by a thread of its own so that a search can be interrupted.
struct Stdio {
    incoming: Receiver<String>,
    waiting: VecDeque<String>,
    /// The lines at the front of `waiting` that are known not to be interrupts.
    examined: usize,
    /// Whether the GUI has stopped listening, so that a search would run for nobody.
    abandoned: bool,
    opened: Instant,
}

impl Stdio {
    fn open() -> io::Result<Self> {
        let (sender, incoming) = channel();
        std::thread::Builder::new().spawn(move || {
            let lines = io::stdin().lock().split(b'\n').map_while(io::Result::ok);
            lines
                .map(|line| String::from_utf8_lossy(&line).into_owned())
                .try_for_each(|line| sender.send(line))
        })?;
        Ok(Self {
            incoming,
            waiting: VecDeque::new(),
            examined: 0,
            abandoned: false,
            opened: Instant::now(),
        })
    }

    fn next_line(&mut self) -> Option<String> {
        self.examined = 0;
        self.waiting.pop_front().or_else(|| self.incoming.recv().ok())
    }
}

impl Port for Stdio {
    fn send(&mut self, line: fmt::Arguments<'_>) {
        self.abandoned |= io::stdout().write_all(format!("{line}\n").as_bytes()).is_err();
    }

    fn now(&mut self) -> Duration {
        self.opened.elapsed()
    }

    fn interrupt(&mut self) -> Option<Interrupt> {
        if self.abandoned {
            return Some(Interrupt::Quit);
        }
        loop {
            if self.examined == self.waiting.len() {
                match self.incoming.try_recv() {
                    Ok(line) => self.waiting.push_back(line),
                    Err(TryRecvError::Empty) => return None,
                    Err(TryRecvError::Disconnected) => return Some(Interrupt::Superseded),
                }
            }
            if let Some(interrupt) = Interrupt::parse(&self.waiting[self.examined]) {
                if interrupt.is_spent() {
                    self.waiting.remove(self.examined);
                }
                return Some(interrupt);
            }
            self.examined += 1;
        }
    }

    fn idle(&mut self) {
        self.waiting.extend(self.incoming.recv().ok());
    }
}

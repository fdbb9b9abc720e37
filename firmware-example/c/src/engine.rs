//! `bm_engine`.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ops::ControlFlow;
use core::slice;
use core::time::Duration;

use broodmate_core::Seed;
use broodmate_core::chess::Chess;
use broodmate_core::embed::{self, ChessGame, Level, Limits, StackBudget, Thinking};
use broodmate_core::game::Move;

use crate::{NO_MOVE, Text, fits, write_text};

type Clock = fn() -> Duration;
type Engine = embed::Engine<'static, Clock>;
type Poll = Option<extern "C" fn(*mut c_void) -> bool>;

const _: () = assert!(fits::<Engine>(24));

static mut MICROSECONDS: Option<extern "C" fn() -> u64> = None;

fn now() -> Duration {
    // SAFETY: it is one word, which only `bm_engine_load` writes.
    Duration::from_micros(unsafe { MICROSECONDS }.map_or(0, |read| read()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bm_engine_load(
    engine: &mut MaybeUninit<Engine>,
    player: *const u8,
    player_size: usize,
    memory: *mut u64,
    memory_words: usize,
    stack_bytes: usize,
    microseconds: extern "C" fn() -> u64,
    error: &mut Text,
) -> bool {
    // SAFETY: the caller lends both for the life of the engine. The memory is zeroed before it
    // becomes a slice, as it may be uninitialised.
    let (player, memory) = unsafe {
        MICROSECONDS = Some(microseconds);
        memory.write_bytes(0, memory_words);
        (
            slice::from_raw_parts(player, player_size),
            slice::from_raw_parts_mut(memory, memory_words),
        )
    };
    let loaded = Engine::load(player, memory, StackBudget::bytes(stack_bytes), now);
    loaded.map(|loaded| engine.write(loaded)).map_err(|why| write_text(&why, error)).is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn bm_engine_set_level(engine: &mut Engine, level: u8) -> bool {
    Level::new(level).map(|level| engine.level = level).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn bm_engine_set_time(engine: &mut Engine, milliseconds: u32) {
    engine.limits = Limits::move_time(Duration::from_millis(milliseconds.into()));
}

#[unsafe(no_mangle)]
extern "C" fn bm_engine_set_seed(engine: &mut Engine, seed: u64) {
    engine.seed = Some(Seed(seed));
}

#[unsafe(no_mangle)]
extern "C" fn bm_engine_think(
    engine: &mut Engine,
    game: &ChessGame,
    poll: Poll,
    context: *mut c_void,
) -> Move {
    run(engine.think(game), poll, context)
}

#[unsafe(no_mangle)]
extern "C" fn bm_engine_hint(
    engine: &mut Engine,
    game: &ChessGame,
    poll: Poll,
    context: *mut c_void,
) -> Move {
    run(engine.hint(game), poll, context)
}

fn run(thinking: Thinking<'_, '_, Clock, Chess>, poll: Poll, context: *mut c_void) -> Move {
    let poll = || match poll.is_none_or(|goes_on| goes_on(context)) {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    thinking.run_with(poll).unwrap_or(NO_MOVE)
}

//! The functions of `broodmate.h`, which documents them and what their callers must ensure.

#![no_std]

mod engine;
mod game;
mod sensor;

use core::fmt::{Display, Write};
use core::mem::MaybeUninit;

use broodmate_core::game::Move;

/// `char[BM_TEXT_SIZE]`.
type Text = MaybeUninit<[u8; 128]>;

/// `BM_NO_MOVE`.
const NO_MOVE: Move = Move::from_bits(0);

/// Whether a `T` fits one of the header's opaque structs.
const fn fits<T>(words: usize) -> bool {
    size_of::<T>() <= words * size_of::<u64>() && align_of::<T>() <= align_of::<u64>()
}

/// Writes as much of `value` as fits, and a closing zero.
fn write_text(value: &dyn Display, out: &mut Text) {
    let mut text = heapless::String::<127>::new();
    let _ = write!(text, "{value}");
    out.write([0; _])[..text.len()].copy_from_slice(text.as_bytes());
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}

//! The parts of memory that the linker lays out.

#![expect(unsafe_code, reason = "only the linker knows where they are")]

/// What unused stack is filled with.
const PAINT: u32 = 0xCCCC_CCCC;
/// The words at each end of the free stack that are left alone. A HAL may keep a guard at the bottom.
const MARGIN_WORDS: usize = 32;

unsafe extern "C" {
    static _player_start: u8;
    static _player_end: u8;
    /// The top of the stack, which grows down from here.
    static _stack_start: u32;
    static _stack_end: u32;
}

/// The flash that is reserved for the player.
pub fn player_section() -> &'static [u8] {
    let (start, end) = (&raw const _player_start, &raw const _player_end);
    // SAFETY: `player.x` puts flash between the two, and this program never writes flash.
    unsafe { core::slice::from_raw_parts(start, end.addr() - start.addr()) }
}

/// Fills the free stack, so that its peak use can be seen.
#[inline(never)]
pub fn paint_stack() {
    let mut word = (&raw const _stack_end).wrapping_add(MARGIN_WORDS).cast_mut();
    let frame = core::ptr::from_ref(&word).addr();
    while word.wrapping_add(MARGIN_WORDS).addr() < frame {
        // SAFETY: it is below every frame but an interrupt's, and that ends before this goes on.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }
}

/// The peak stack use since it was painted, and the stack's size, in bytes.
pub fn stack_use() -> (usize, usize) {
    let (bottom, top) = (&raw const _stack_end, &raw const _stack_start);
    let mut lowest = bottom.wrapping_add(MARGIN_WORDS);
    // SAFETY: the walk up ends at the first word that was written since, which is below any frame in
    // use.
    while unsafe { lowest.read_volatile() } == PAINT {
        lowest = lowest.wrapping_add(1);
    }
    (top.addr() - lowest.addr(), top.addr() - bottom.addr())
}

//! The parts of memory that the linker lays out.

#![expect(unsafe_code, reason = "only the linker knows where they are")]

use cortex_m_rt::STACK_PAINT_VALUE;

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
    // SAFETY: `memory/player.x` puts flash between the two, and this program never writes flash.
    unsafe { core::slice::from_raw_parts(start, end.addr() - start.addr()) }
}

/// The peak stack use since the last reset, and the stack's size, in bytes.
pub fn stack_use() -> (usize, usize) {
    let (bottom, top) = (&raw const _stack_end, &raw const _stack_start);
    let mut lowest = bottom;
    // SAFETY: the stack was painted at reset, and the walk up from its bottom ends at the first
    // word written since, which is below any frame in use.
    while unsafe { lowest.read_volatile() } == STACK_PAINT_VALUE {
        lowest = lowest.wrapping_add(1);
    }
    (top.addr() - lowest.addr(), top.addr() - bottom.addr())
}

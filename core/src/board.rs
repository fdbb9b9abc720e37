//! What a board gives its player. Firmware and its twin on the host both read it here.

/// A microcontroller board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Board {
    /// Its name on the command line.
    pub name: &'static str,
    /// The size of the search's [`Memory`](crate::search::Memory). Most of the other RAM is stack.
    pub memory_words: usize,
}

const WORDS_PER_KIB: usize = 1024 / size_of::<u64>();

impl Board {
    /// A Cortex-M4 at 168 MHz, with 128 KiB of main RAM.
    pub const STM32F405: Self = Self { name: "stm32f405", memory_words: 72 * WORDS_PER_KIB };

    /// The first BBC micro:bit: a Cortex-M0 at 16 MHz, with 16 KiB of RAM.
    pub const MICROBIT: Self = Self { name: "microbit", memory_words: 4 * WORDS_PER_KIB };

    /// The Raspberry Pi Pico: a Cortex-M0+ at 125 MHz, with 264 KiB of RAM.
    pub const PICO: Self = Self { name: "pico", memory_words: 192 * WORDS_PER_KIB };
}

//! The queue between a UART's interrupt and the main loop.

use core::cell::RefCell;

use cortex_m::interrupt::InterruptNumber;
use cortex_m::peripheral::NVIC;
use critical_section::{CriticalSection, Mutex};
use heapless::Deque;

/// 22 ms of input at 115,200 baud. A long `position` is played faster than it arrives, and what a
/// GUI sends during a search is short.
const CAPACITY: usize = 256;

/// Bytes that the interrupt `I` has received.
///
/// While the queue is full the interrupt is masked and the next byte stays in the UART. A sender
/// that can wait then loses nothing, and one that cannot causes an overrun that the UART reports.
pub struct Received<I> {
    interrupt: I,
    bytes: Mutex<RefCell<Deque<u8, CAPACITY>>>,
}

impl<I: InterruptNumber> Received<I> {
    /// An empty queue. The first [`take`](Self::take) unmasks its interrupt.
    pub const fn new(interrupt: I) -> Self {
        Self { interrupt, bytes: Mutex::new(RefCell::new(Deque::new())) }
    }

    /// For the interrupt's handler: queues what `read` gives, for as long as there is room.
    pub fn fill(&self, mut read: impl FnMut(CriticalSection<'_>) -> Option<u8>) {
        critical_section::with(|section| {
            let mut bytes = self.bytes.borrow_ref_mut(section);
            while !bytes.is_full() {
                let Some(byte) = read(section) else { return };
                bytes.extend([byte]);
            }
            NVIC::mask(self.interrupt);
        });
    }

    /// Removes and returns the oldest byte.
    #[expect(unsafe_code, reason = "unmasks an interrupt")]
    pub fn take(&self) -> Option<u8> {
        let byte = critical_section::with(|section| self.bytes.borrow_ref_mut(section).pop_front());
        // SAFETY: no critical section here relies on the mask; they all disable interrupts.
        unsafe { NVIC::unmask(self.interrupt) };
        byte
    }

    /// Sleeps until an interrupt, unless a byte is waiting.
    pub fn wait(&self) {
        // A pending interrupt ends `wfi` even while interrupts are disabled, so none is missed
        // after the check.
        critical_section::with(|section| {
            if self.bytes.borrow_ref(section).is_empty() {
                cortex_m::asm::wfi();
            }
        });
    }
}

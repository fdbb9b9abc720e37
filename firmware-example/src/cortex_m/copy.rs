//! A faster aligned `memcpy`, which the compiler calls to copy a position. The stock one moves a
//! word at a time.

#![expect(unsafe_code, reason = "replaces a routine of the ARM run-time ABI")]

// Copies r2 bytes from r1 to r0, which are both aligned: four words at a time, and then the rest.
core::arch::global_asm!(
    ".section .text.__aeabi_memcpy8, \"ax\"",
    ".global __aeabi_memcpy8",
    ".thumb_func",
    "__aeabi_memcpy8:",
    "    push {{r4-r6, lr}}",
    "    b 2f",
    "1:  ldm r1!, {{r3-r6}}",
    "    stm r0!, {{r3-r6}}",
    "2:  subs r2, #16",
    "    bhs 1b",
    "    adds r2, #16",
    "    beq 4f",
    "3:  subs r2, #1",
    "    ldrb r3, [r1, r2]",
    "    strb r3, [r0, r2]",
    "    bne 3b",
    "4:  pop {{r4-r6, pc}}",
);

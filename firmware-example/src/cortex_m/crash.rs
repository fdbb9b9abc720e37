//! Panic and fault handlers. Both reset the board, which also ends an emulator.

#![expect(unsafe_code, reason = "replaces the fault handler of cortex-m-rt")]

use core::panic::PanicInfo;

use cortex_m::peripheral::SCB;

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    if !cfg!(feature = "small-code")
        && let Some(place) = info.location()
    {
        defmt::error!("panic at {=str}:{=u32}", place.file(), place.line());
    }
    SCB::sys_reset()
}

/// Resets the chip through AIRCR. It is in assembly because after a stack overflow it must not
/// push anything: a second fault here would lock the core up.
#[unsafe(naked)]
#[unsafe(export_name = "HardFault")]
extern "C" fn hard_fault() -> ! {
    const AIRCR: u32 = 0xE000_ED0C;
    const VECTKEY: u32 = 0x05FA << 16;
    const SYSRESETREQ: u32 = 1 << 2;
    core::arch::naked_asm!(
        "ldr r0, ={register}",
        "ldr r1, ={request}",
        "dsb",
        "str r1, [r0]",
        "dsb",
        "2: b 2b",
        ".ltorg",
        register = const AIRCR,
        request = const VECTKEY | SYSRESETREQ,
    )
}

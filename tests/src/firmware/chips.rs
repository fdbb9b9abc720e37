//! What the firmware does to its chip, as far as an emulator shows it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use broodmate_core::uci::GREETING;

use super::{pico_script, workshop};
use crate::support::Sandbox;

/// QEMU without `broodmate flash`, which would check the image and end at a reset.
struct Qemu {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Qemu {
    fn start(sandbox: &Sandbox, machine: &str, options: &str) -> Self {
        let mut qemu = Command::new("qemu-system-arm");
        qemu.args(["-M", machine, "-display", "none", "-monitor", "none", "-serial", "stdio"]);
        qemu.args(options.split(' ')).current_dir(sandbox.path(""));
        let mut child = qemu.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// The next line that is not search output; `None` if QEMU has exited.
    fn line(&mut self) -> Option<String> {
        (&mut self.output).lines().map(Result::unwrap).find(|line| !line.starts_with("info depth"))
    }

    fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }
}

impl Drop for Qemu {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn a_stack_overflow_resets_the_board() {
    const RAM: u32 = 0x2000_0000;
    for (board, machine) in [("stm32f405", "netduinoplus2"), ("microbit", "microbit")] {
        let sandbox = workshop(board);
        sandbox.run(&format!("flash --board {board} --firmware firmware.elf --out small.bin"));
        // The first word of flash is the initial stack pointer. Shrink the stack to just enough to
        // read a command.
        let mut image = fs::read(sandbox.path("small.bin")).unwrap();
        image[..4].copy_from_slice(&(RAM + 7 * 1024).to_le_bytes());
        sandbox.write("small.bin", image);

        let mut qemu = Qemu::start(&sandbox, machine, "-kernel small.bin");
        assert!(qemu.line().unwrap().starts_with(GREETING));
        qemu.send("go depth 12");
        let next = qemu.line();
        assert!(next.as_ref().is_some_and(|line| line.starts_with(GREETING)), "{board}: {next:?}");
        qemu.send("isready");
        assert_eq!(qemu.line().unwrap(), "readyok");
    }
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn the_stm32_talks_on_pb6_and_pb7_and_lets_a_probe_attach_while_it_sleeps() {
    const GPIOA: u64 = 0x4002_0000;
    const GPIOB_AFRL: u64 = 0x4002_0420;
    const USART1_FUNCTION: u64 = 7;
    const DBGMCU_CR: u64 = 0xE004_2004;
    const DBG_SLEEP: u64 = 1;

    let sandbox = workshop("stm32f405");
    let options = "-kernel firmware.elf -trace memory_region_ops_write -D writes.log";
    assert!(Qemu::start(&sandbox, "netduinoplus2", options).line().is_some());
    let log = sandbox.read("writes.log");
    let field = |line: &str, name| {
        u64::from_str_radix(line.split_once(name)?.1.split(' ').next()?, 16).ok()
    };
    let writes = log.lines().filter_map(|line| field(line, "addr 0x").zip(field(line, "value 0x")));
    // QEMU reads these registers as zero, so each write holds only its own bits.
    let bits = |register| {
        writes.clone().filter(|write| write.0 == register).fold(0, |bits, write| bits | write.1)
    };

    assert_eq!(bits(DBGMCU_CR), DBG_SLEEP);
    assert_eq!(bits(GPIOB_AFRL), USART1_FUNCTION << (4 * 6) | USART1_FUNCTION << (4 * 7));
    assert!(!writes.clone().any(|(register, _)| (GPIOA..GPIOA + 0x400).contains(&register)));
}

#[test]
#[ignore = "needs Node.js with rp2040js installed, flip-link and the ARM targets"]
fn the_pico_works_around_erratum_e5_has_a_serial_number_and_sleeps() {
    let sandbox = workshop("pico");
    let [first, second] = ["pico-champion", "microbit-champion"].map(|player| {
        sandbox.run(&format!(
            "flash {player} --board pico --firmware firmware.elf --book none --out pico.bin"
        ));
        let seen = pico_script(&sandbox, "inspect.mjs", "");
        let seen: serde_json::Value = serde_json::from_str(&seen).unwrap();
        assert!(seen["worksAroundE5"] == true && seen["sleeps"] == true, "{seen}");
        seen["serialNumber"].as_str().unwrap().to_owned()
    });
    assert!(first.starts_with("broodmate:") && first != second, "{first} and {second}");
}

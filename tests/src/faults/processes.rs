//! Signals sent to the program, and the environment of its child processes.

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{PROGRAM, Sandbox, wait_until};

#[test]
fn an_outside_engine_gets_none_of_our_secrets() {
    let sandbox = Sandbox::new();
    sandbox.write("spy.sh", "env > seen.txt");
    let secrets = ["NATS_USER", "NATS_PASSWORD", "NATS_TOKEN", "BROODMATE_TOKEN"];
    let mut command = sandbox.command("match random 'uci:sh spy.sh' --games 2 --threads 1");
    command.envs(secrets.map(|name| (name, "s3cret"))).env("SYZYGY", "kept").output().unwrap();
    let seen = sandbox.read("seen.txt");
    assert!(seen.contains("SYZYGY=kept") && !seen.contains("s3cret"));
}

#[test]
fn an_interrupt_as_the_first_file_appears_still_saves_the_run() {
    for more in ["", "--scheme pool --table"].repeat(4) {
        let sandbox = Sandbox::new();
        let breeder = sandbox.start(&format!("evolve --time 1h --threads 1 {more}"));
        while !sandbox.path("run").exists() {
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(&breeder.child), Signal::INT).unwrap();
        assert!(breeder.succeeds());
        assert_eq!(sandbox.run("export run --champion"), sandbox.read("run/champion.txt"));
    }
}

#[test]
fn an_interrupt_leaves_no_temporary_file() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.start("-progress /dev/stdin table.txt");
    command.send("[Event \"?\"]\n\n1. e4 *\n");
    wait_until(|| !sandbox.files().is_empty());
    kill_process(Pid::from_child(&command.child), Signal::INT).unwrap();
    assert!(!command.succeeds());
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn a_run_under_nohup_outlasts_its_terminal() {
    let sandbox = Sandbox::new();
    let mut command = Command::new("nohup");
    command.args([PROGRAM, "evolve", "--games", "96", "--threads", "1"]);
    command.current_dir(sandbox.path("")).stdout(Stdio::null()).stderr(Stdio::null());
    let mut breeder = command.spawn().unwrap();
    wait_until(|| sandbox.path("run/champion.txt").exists());
    kill_process(Pid::from_child(&breeder), Signal::HUP).unwrap();
    assert!(breeder.wait().unwrap().success());
    assert!(sandbox.read("run/champion.txt").contains("--games 96\n"));
}

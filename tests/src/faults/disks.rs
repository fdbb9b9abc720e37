//! Full disks, read-only folders, corrupt stores and closed pipes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};

use broodmate_core::{Random, Seed};

use super::stores::contents;
use crate::fixtures::released;
use crate::schemes::{SCHEMES, config};
use crate::support::{PROGRAM, Sandbox};

#[track_caller]
fn fails_with(output: &Output, parts: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

/// Checks that `run` has kept its first 64 games, and breeds on as if nothing had happened.
fn goes_on_unharmed(sandbox: &Sandbox) {
    let kept = sandbox.run("export run --pgn").matches("[Result").count();
    assert!(kept >= 64, "{kept}");
    let [run, whole] = ["run", "whole"].map(|run| {
        sandbox.run(&format!("evolve --out {run} --games {}", kept + 32));
        sandbox.history(run)
    });
    assert!(run == whole);
}

#[test]
fn a_store_that_may_not_grow_ends_the_run_and_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 64");
    let script = "trap '' XFSZ; ulimit -f 600; exec \"$0\" evolve --time 1h";
    let output =
        Command::new("sh").args(["-c", script, PROGRAM]).current_dir(sandbox.path("")).output();
    fails_with(&output.unwrap(), &["run.sqlite", "free some disk space"]);
    goes_on_unharmed(&sandbox);
}

#[test]
#[ignore = "needs Linux, and the right to mount a small disk in a namespace of its own"]
fn a_full_disk_ends_the_run_and_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 64 --out first");
    let script =
        "mkdir disk && mount -t tmpfs -o size=700k none disk && cp -r first disk/run || exit 9
        \"$0\" evolve --out disk/run --time 1h; status=$?; cp -r disk/run run; exit $status";
    let mut command = Command::new("unshare");
    let output =
        command.args(["-rm", "sh", "-c", script, PROGRAM]).current_dir(sandbox.path("")).output();
    fails_with(&output.unwrap(), &["disk/run/", "is full", "free some"]);
    assert!(sandbox.read("run/champion.txt").ends_with("END\n\n"));
    goes_on_unharmed(&sandbox);
}

fn allow(sandbox: &Sandbox, names: &[&str], mode: u32) {
    for name in names {
        fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
    }
}

/// Runs the program as an ordinary user, because root ignores file permissions.
fn as_plain_user(sandbox: &Sandbox, arguments: &str) -> Output {
    const NOBODY: u32 = 65_534;
    let program = sandbox.path("program");
    if !program.exists() {
        fs::copy(PROGRAM, &program).unwrap();
        allow(sandbox, &[""], 0o755);
    }
    let mut command = Command::new(&program);
    if fs::metadata(&program).unwrap().uid() == 0 {
        command.uid(NOBODY);
    }
    command.args(arguments.split(' ')).current_dir(sandbox.path(""));
    // Another test's child may hold the fresh copy open for a moment, between fork and exec.
    let mut output = None;
    crate::support::wait_until(|| {
        output = command.output().ok();
        output.is_some()
    });
    output.unwrap()
}

#[test]
fn a_read_only_run_can_be_read_but_not_bred() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 64");
    let (games, names) = (sandbox.run("export run --pgn"), ["run", "run/run.sqlite"]);
    let run = |arguments| as_plain_user(&sandbox, arguments);
    allow(&sandbox, &names, 0o555);
    fails_with(&run("evolve"), &["run/run.sqlite", "permission denied", "help:"]);
    fails_with(&run("evolve --out run/new"), &["new", "permission denied", "help:"]);
    assert!(run("export run --pgn").stdout == games.as_bytes());
    allow(&sandbox, &names, 0o755);
    goes_on_unharmed(&sandbox);
}

#[test]
fn a_user_who_may_not_write_a_store_reads_it_and_leaves_no_file_beside_it() {
    let sandbox = released();
    sandbox.run("evolve --games 1");
    sandbox.run("league random greedy --nodes 10 --games 2 --out new");
    for (folder, file, command) in [
        ("run", "run.sqlite", "export run --pgn"),
        ("runs/es", "run.sqlite", "export runs/es --pgn"),
        ("new", "league.sqlite", "league --out new"),
        ("league", "league.sqlite", "league"),
    ] {
        let (expected, before) = (sandbox.run(command), contents(&sandbox, folder));
        allow(&sandbox, &[&format!("{folder}/{file}")], 0o444);
        for mode in [0o555, 0o777] {
            allow(&sandbox, &[folder], mode);
            let output = as_plain_user(&sandbox, command);
            assert!(output.stdout == expected.as_bytes(), "{command}: {output:?}");
            assert!(contents(&sandbox, folder) == before, "`{command}` changed {folder}");
        }
    }
}

#[test]
fn output_that_fails_is_blamed_on_itself_and_a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 64");
    for arguments in [
        "export run --pgn",
        "export run --csv",
        "eval",
        "perft --depth 2",
        "evolve --games 64",
        "match random random --games 2",
    ] {
        #[cfg(target_os = "linux")]
        {
            let full = fs::File::options().write(true).open("/dev/full").unwrap();
            let output = sandbox.command(arguments).stdout(full).output().unwrap();
            fails_with(&output, &["standard output: the disk is full"]);
        }
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !message.contains("panic") && output.status.code().is_some_and(|code| code <= 1),
            "{message}"
        );
    }
    goes_on_unharmed(&sandbox);
}

#[test]
fn a_store_with_random_damage_is_read_or_refused_but_never_panics() {
    let (sandbox, mut random) = (Sandbox::new(), Random::new(Seed(1)));
    let mut refusals = 0;
    for scheme in ["lamarck", "pool", "rps", "crowding"] {
        let settings = SCHEMES.into_iter().find(|&(name, _)| name == scheme).unwrap();
        sandbox.write("c.txt", config(settings, "agent"));
        sandbox.run(&format!("evolve c.txt --out {scheme} --games 1"));
        let store = format!("{scheme}/run.sqlite");
        let whole = fs::read(sandbox.path(&store)).unwrap();
        let in_use: Vec<usize> = (100..whole.len()).filter(|&place| whole[place] != 0).collect();
        for damage in 0..12 {
            let mut bytes = whole.clone();
            match damage {
                0 => bytes.truncate(whole.len() / 2),
                _ => (0..damage * damage)
                    .for_each(|_| bytes[*random.pick(&in_use).unwrap()] ^= 1 << random.below(8)),
            }
            for arguments in [
                "export RUN --pgn",
                "export RUN --csv",
                "export RUN --archetype",
                "evolve --out RUN --games 1",
            ] {
                sandbox.write(&store, &bytes);
                let output = sandbox
                    .command(&arguments.replace("RUN", scheme))
                    .stdout(Stdio::null())
                    .output()
                    .unwrap();
                if !output.status.success() {
                    fails_with(&output, &["run.sqlite", "help:"]);
                    refusals += 1;
                }
            }
        }
    }
    assert!(refusals > 40, "{refusals}");
}

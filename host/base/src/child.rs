//! The one way to start another program. It gets none of our secrets, and does not outlive us.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::process::{Child, ChildStdin, Command};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::{env, thread};

/// A command for `program`, with our environment less the logins of NATS and of the web pages.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        // Windows ignores the case of these names.
        let upper = name.to_string_lossy().to_ascii_uppercase();
        if upper.starts_with("NATS_") || upper == "BROODMATE_TOKEN" {
            command.env_remove(name);
        }
    }
    end_with_us(&mut command);
    command
}

/// Has the system kill the program when the thread that starts it ends, even if we are killed.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "runs between fork and exec")]
fn end_with_us(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Signal, set_parent_process_death_signal};

    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
}

/// Elsewhere, a program has only the end of its input to tell it that we were killed.
#[cfg(not(target_os = "linux"))]
fn end_with_us(_: &mut Command) {}

/// A program together with any that it starts. Dropping this kills them all.
pub struct ProcessGroup(pub Child);

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        // Its own group also keeps Ctrl-C for us. An engine that died of it would seem to crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(
                command,
                CREATE_NEW_PROCESS_GROUP,
            );
        }
        command.spawn().map(Self)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // These fail only if it is gone already. Until it is waited for, its number is not reused.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A program's input, written by a thread of its own so that one that never reads cannot block us.
/// Once it is a thousand letters behind, further ones are lost.
pub struct LineQueue(SyncSender<Vec<u8>>);

impl LineQueue {
    pub fn new(mut input: ChildStdin) -> io::Result<Self> {
        let (sender, letters) = sync_channel::<Vec<u8>>(1000);
        thread::Builder::new()
            .spawn(move || letters.iter().try_for_each(|letter| input.write_all(&letter)))?;
        Ok(Self(sender))
    }
}

impl Write for LineQueue {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_send(bytes.into()).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! Child processes, which inherit none of our credentials and do not outlive us.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::{env, thread};

/// A command for `program`, without the NATS and web credentials in its environment.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        // Windows ignores the case of these names.
        let upper = name.to_string_lossy().to_ascii_uppercase();
        if upper.starts_with("NATS_") || upper == "BROODMATE_TOKEN" {
            command.env_remove(name);
        }
    }
    kill_on_parent_exit(&mut command);
    command
}

/// The file of the program `name`: a path, or a name on the `PATH`.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let folders = match name.contains(std::path::is_separator) {
        true => vec![PathBuf::new()],
        false => env::split_paths(&env::var_os("PATH")?).collect(),
    };
    let names = [name.into(), format!("{name}{}", env::consts::EXE_SUFFIX)];
    let mut paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    paths.find(|path| path.is_file())
}

/// Has the system kill the program when the thread that starts it ends, even if we are killed.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "runs between fork and exec")]
fn kill_on_parent_exit(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Signal, set_parent_process_death_signal};

    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
}

/// Other systems have no parent-death signal, so the child sees only the end of its input.
#[cfg(not(target_os = "linux"))]
fn kill_on_parent_exit(_: &mut Command) {}

/// A child process and its descendants. Dropping this kills them all.
pub struct ProcessGroup(pub Child);

impl ProcessGroup {
    /// Starts `command` in a new process group.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        // A separate group also shields an engine from Ctrl-C, which would look like a crash.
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
        // These fail only if the child has exited. Its ID is not reused before `wait`.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A child's standard input, written from a separate thread so that a child that never reads
/// cannot block us. Writes fail while 1000 are queued.
pub struct LineQueue(SyncSender<Vec<u8>>);

impl LineQueue {
    /// Starts the writing thread.
    pub fn new(mut input: ChildStdin) -> io::Result<Self> {
        let (sender, messages) = sync_channel::<Vec<u8>>(1000);
        thread::Builder::new()
            .spawn(move || messages.iter().try_for_each(|message| input.write_all(&message)))?;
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

//! Starting and killing `nats-server`.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::TempDir;

/// A private server, which is killed on drop.
pub struct Server {
    folder: TempDir,
    /// Its `host:port`, on a free port.
    pub address: String,
    child: Option<Child>,
}

impl Server {
    /// Starts a server with JetStream, and these further lines of configuration.
    pub fn start(configuration: &str) -> Self {
        Self::bare(&format!("jetstream {{ store_dir: data }}\n{configuration}"))
    }

    /// Starts a server with only this configuration.
    pub fn bare(configuration: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("nats.conf"), configuration).unwrap();
        let mut server = Self { folder, address: "127.0.0.1:-1".into(), child: None };
        server.revive();
        server
    }

    /// What to give to `--nats`.
    pub fn url(&self) -> String {
        format!("nats://{}", self.address)
    }

    /// Kills the server without a clean shutdown.
    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }

    /// Deletes all that it has stored.
    pub fn wipe(&self) {
        fs::remove_dir_all(self.folder.path().join("data")).unwrap();
    }

    /// Starts it again, on the same port.
    pub fn revive(&mut self) {
        let ((host, port), log) =
            (self.address.split_once(':').unwrap(), self.folder.path().join("log"));
        let mut command = Command::new(program());
        command.args(["-c", "nats.conf", "-a", host, "-p", port]).current_dir(self.folder.path());
        command.stdin(Stdio::null()).stderr(fs::File::create(&log).unwrap());
        let child = self.child.insert(command.spawn().unwrap());
        self.address = loop {
            let log = fs::read_to_string(&log).unwrap();
            assert!(child.try_wait().unwrap().is_none(), "nats-server gave up:\n{log}");
            if log.contains("Server is ready") {
                let (_, rest) = log.split_once("Listening for client connections on ").unwrap();
                break rest.lines().next().unwrap().into();
            }
            thread::sleep(Duration::from_millis(10));
        };
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn program() -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain([Path::new("/usr/sbin").into()]);
    let found = folders.map(|folder| folder.join("nats-server")).find(|path| path.is_file());
    found.expect("nats-server is installed; on Debian: apt-get install nats-server")
}

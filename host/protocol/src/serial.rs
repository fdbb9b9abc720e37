//! The serial port of a board that plays.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use broodmate_base::{Error, Result, Stop};
use serial2::SerialPort;

const BAUD: u32 = 115_200;
/// How soon a reader notices that it is no longer wanted.
const READ_TIMEOUT: Duration = Duration::from_millis(50);

/// A port that stays open from game to game, as opening one resets some boards.
#[derive(Clone)]
pub struct BoardPort {
    pub(crate) path: String,
    serial: Arc<SerialPort>,
}

impl BoardPort {
    pub(crate) fn open(path: &str) -> Result<Self> {
        let open = || {
            let mut serial = SerialPort::open(path, BAUD)?;
            // Two readers would each get half of the board's output. Windows opens ports
            // exclusively.
            #[cfg(unix)]
            std::fs::File::from(std::os::fd::AsFd::as_fd(&serial).try_clone_to_owned()?)
                .try_lock()?;
            serial.set_read_timeout(READ_TIMEOUT)?;
            Ok(Self { path: path.into(), serial: Arc::new(serial) })
        };
        open().map_err(|error: io::Error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::ResourceBusy => Error::new("this port is in use")
                .help("a board is one player of one game: close whatever else is talking to it"),
            ErrorKind::PermissionDenied => Error::new("you may not open this port")
                .help("on Linux, run `sudo usermod -aG dialout $USER`, and log in again"),
            _ => Error::new(format!("this is no serial port: {error}")).help(
                "plug the board in, and name its port, like serial:/dev/ttyACM0 or serial:COM3",
            ),
        })
    }

    /// A reader of the board's output from now on. It ends when `hang_up` is raised.
    pub(crate) fn listen(&self, hang_up: Stop) -> io::Result<impl Read + Send + use<>> {
        self.serial.discard_input_buffer()?;
        Ok(Listener { serial: self.serial.clone(), hang_up })
    }
}

impl Write for BoardPort {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        SerialPort::write(&self.serial, bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        SerialPort::flush(&self.serial)
    }
}

struct Listener {
    serial: Arc<SerialPort>,
    hang_up: Stop,
}

impl Read for Listener {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.hang_up.is_raised() {
            match SerialPort::read(&self.serial, buffer) {
                Err(error) if error.kind() == ErrorKind::TimedOut => {}
                result => return result,
            }
        }
        Ok(0)
    }
}

//! A connection that raises the alarm, with its peer's name, where timely would panic or wait for ever.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;

use super::Alarm;

pub struct Watched {
    stream: TcpStream,
    peer: String,
    timeout: Duration,
    alarm: Alarm,
}

impl Watched {
    pub fn new(stream: TcpStream, peer: &str, timeout: Duration, alarm: &Alarm) -> Watched {
        if let Err(error) = stream.set_read_timeout(Some(timeout)).and(stream.set_write_timeout(None)) {
            alarm.raise(format!("the connection to {peer} failed: {error}"));
        }
        Watched { stream, peer: peer.to_owned(), timeout, alarm: alarm.clone() }
    }

    /// Does not return after a failure: timely's thread stays here until the process ends.
    fn transfer(&mut self, mut attempt: impl FnMut(&mut TcpStream) -> io::Result<usize>) -> io::Result<usize> {
        let what = loop {
            match attempt(&mut self.stream).map_err(|error| error.kind()) {
                Ok(count @ 1..) => return Ok(count),
                Err(ErrorKind::Interrupted) => {}
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    break format!("has been silent for {}", humantime::format_duration(self.timeout));
                }
                Ok(0) | Err(_) => break "has died, or closed its connection".to_owned(),
            }
        };
        self.alarm.raise(format!("{} {what}", self.peer));
        loop {
            std::thread::park();
        }
    }
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(|stream| stream.read(buffer))
    }
}

impl Write for Watched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl Stream for Watched {
    fn try_clone(&self) -> io::Result<Watched> {
        Ok(Watched { stream: self.stream.try_clone()?, peer: self.peer.clone(), alarm: self.alarm.clone(), ..*self })
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.stream.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.stream.shutdown(how)
    }
}

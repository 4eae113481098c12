//! The other processes of `--processes`: copies of this command that listen on the loopback interface.

use std::io::{self, BufRead, BufReader};
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Command, Stdio};

/// They are killed when this is dropped. If this process is killed first, they see their standard input close.
#[derive(Default)]
pub struct Children(Vec<Child>);

/// On a port that the system picks. Gives the address too.
pub fn listen_locally() -> io::Result<(TcpListener, String)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    listener.local_addr().map(|address| (listener, address.to_string()))
}

impl Children {
    /// Starts the next process, and gives the address that it prints; an empty one if it has ended instead.
    pub fn start(&mut self, command: &mut Command) -> io::Result<String> {
        // Whatever a child has to say, the first process says too.
        let errors = if tracing::enabled!(tracing::Level::DEBUG) { Stdio::inherit() } else { Stdio::null() };
        let child = self.0.push_mut(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors).spawn()?);
        let mut address = String::new();
        BufReader::new(child.stdout.take().expect("it is piped")).read_line(&mut address)?;
        Ok(address.trim_end().to_owned())
    }

    /// Its index among all the processes.
    pub(super) fn first_ended(&mut self) -> Option<usize> {
        self.0.iter_mut().position(|child| matches!(child.try_wait(), Ok(Some(_)))).map(|index| index + 1)
    }
}

impl Drop for Children {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| _ = child.kill());
        self.0.iter_mut().for_each(|child| _ = child.wait());
    }
}

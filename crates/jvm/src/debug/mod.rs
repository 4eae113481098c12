//! A JDWP back end for a replayed schedule. To the debugger it is a remote JVM in which nothing can be changed.
//!
//! The schedule is fixed, so while any thread is suspended none runs. Commands are answered between two operations.

mod events;
mod invoke;
mod jdwp;
mod machine;
mod objects;
mod session;
mod threads;
mod types;
mod wire;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use bogorvm_base::Error;
use bogorvm_base::escape::printable;
use events::Happening;
use session::Session;
use wire::{Command, HANDSHAKE};

use crate::state::Ref;
use crate::vm::{Vm, Watcher};

const OPERATIONS_BETWEEN_POLLS: u64 = 1 << 10;
/// A peer that has not said its greeting by then is no debugger, and must not keep one out.
const HANDSHAKE_TIME: Duration = Duration::from_secs(5);

pub struct Debugger {
    /// None once it has gone.
    link: Option<(Box<dyn Peer>, Receiver<Command>)>,
    session: Session,
    operations: u64,
    throws: u64,
    /// The number of the throw that is the violation, if one is.
    fatal: Option<u64>,
    headline: String,
}

/// Where replies and events go.
trait Peer: Write + Send {
    fn hang_up(&self) {}
}

impl Peer for TcpStream {
    fn hang_up(&self) {
        _ = self.shutdown(std::net::Shutdown::Both);
    }
}

#[cfg(fuzzing)]
impl Peer for io::Sink {}

impl Debugger {
    /// Waits until one has attached.
    pub fn listen(port: u16, fatal: Option<u64>, headline: &str) -> Result<Debugger, Error> {
        let fail = |error: io::Error| Error::Usage(format!("cannot wait for a debugger on port {port}: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(fail)?;
        // IDEs wait for the line that a JVM prints.
        _ = writeln!(
            io::stderr(),
            "Listening for transport dt_socket at address: {}",
            listener.local_addr().map_err(fail)?.port()
        );
        let stream = loop {
            if let Ok(stream) = greet(listener.accept().map_err(fail)?.0) {
                break stream;
            }
        };
        let ((sender, commands), mut incoming) = (mpsc::sync_channel(16), stream.try_clone().map_err(fail)?);
        std::thread::spawn(
            move || while Command::read(&mut incoming).is_ok_and(|command| sender.send(command).is_ok()) {},
        );
        Ok(Debugger::new(Box::new(stream), commands, fatal, headline))
    }

    /// One that sends these packets, and then goes.
    #[cfg(fuzzing)]
    pub fn scripted(mut packets: &[u8]) -> Debugger {
        let (sender, commands) = mpsc::channel();
        while Command::read(&mut packets).is_ok_and(|command| sender.send(command).is_ok()) {}
        Debugger::new(Box::new(io::sink()), commands, None, "")
    }

    fn new(peer: Box<dyn Peer>, commands: Receiver<Command>, fatal: Option<u64>, headline: &str) -> Debugger {
        let (link, headline) = (Some((peer, commands)), printable(headline));
        Debugger { link, session: Session::default(), operations: 0, throws: 0, fatal, headline }
    }

    /// Stays there until the debugger has gone: there is no more schedule, and this is the state worth looking at.
    pub fn reach_violation(&mut self, vm: &mut Vm, exception: Option<Ref>) {
        self.begin(vm);
        if self.link.is_some() {
            _ = writeln!(io::stderr(), "stopped at the violation, for good: {}", self.headline);
        }
        self.announce_threads(vm);
        // Every debugger can stop at an uncaught exception, and none at anything else that it has not asked for.
        let thrown = exception.unwrap_or_else(|| self.session.sandbox(vm).violation(&self.headline));
        self.announce(vm, Happening::Violation(thrown, exception.is_none()));
        while self.link.is_some() {
            if !self.announce(vm, Happening::Standstill) {
                self.serve_one(vm, true);
            }
        }
    }

    fn begin(&mut self, vm: &mut Vm) {
        if self.operations == 0 {
            self.operations = 1;
            self.announce(vm, Happening::Start);
        }
    }

    fn announce_threads(&mut self, vm: &mut Vm) {
        self.session.thread_changes(vm).into_iter().for_each(|change| _ = self.announce(vm, change));
    }

    /// Tells the debugger if it wants to know, and waits until it resumes. Gives whether it had to wait.
    fn announce(&mut self, vm: &mut Vm, happening: Happening) -> bool {
        let Some((stream, _)) = &mut self.link else { return false };
        if !self.session.is_suspended()
            && self.session.events(vm, happening).is_some_and(|events| wire::send_events(stream, &events).is_err())
        {
            self.link = None;
        }
        let waits = self.session.is_suspended();
        while self.session.is_suspended() && self.serve_one(vm, true) {}
        waits
    }

    /// Gives whether there was a command.
    fn serve_one(&mut self, vm: &mut Vm, waits: bool) -> bool {
        let Some((stream, commands)) = &mut self.link else { return false };
        let is_linked = match if waits { commands.recv().map_err(TryRecvError::from) } else { commands.try_recv() } {
            Ok(command) => {
                wire::send_reply(stream, command.id, self.session.answer(vm, &command)).is_ok() && !self.session.is_over
            }
            Err(TryRecvError::Empty) => return false,
            Err(TryRecvError::Disconnected) => false,
        };
        if !is_linked {
            stream.hang_up();
            self.link = None;
        }
        is_linked
    }
}

fn greet(mut stream: TcpStream) -> io::Result<TcpStream> {
    let mut greeting = [0; HANDSHAKE.len()];
    stream.set_read_timeout(Some(HANDSHAKE_TIME)).and_then(|()| stream.read_exact(&mut greeting))?;
    if greeting != *HANDSHAKE {
        return Err(io::ErrorKind::InvalidData.into());
    }
    stream.write_all(HANDSHAKE).and_then(|()| stream.set_read_timeout(None)).and_then(|()| stream.set_nodelay(true))?;
    Ok(stream)
}

impl Watcher for Debugger {
    fn before(&mut self, vm: &mut Vm) {
        if self.link.is_none() {
            return;
        }
        self.begin(vm);
        self.operations += 1;
        if self.operations.is_multiple_of(OPERATIONS_BETWEEN_POLLS) {
            while self.serve_one(vm, self.session.is_suspended()) {}
        }
        self.announce_threads(vm);
        if let Some(arrival) = self.session.arrive(vm) {
            self.announce(vm, Happening::Arrival(arrival));
        }
        self.session.sandbox = None;
    }

    fn throws(&mut self, vm: &mut Vm, exception: Ref) {
        self.throws += 1;
        if self.fatal == Some(self.throws) {
            self.reach_violation(vm, Some(exception));
        } else {
            self.announce(vm, Happening::Throw(exception));
        }
        self.session.sandbox = None;
    }
}

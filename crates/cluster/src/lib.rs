//! The processes of one check, and their workers. Workers talk in rounds, in which each sends a message to each.
//!
//! A round ends for a worker only when all have sent theirs, so nobody can finish without the others. Any failure is
//! final: it interrupts the check, and every later round fails. Nothing here knows what the messages say.

mod hosts;
mod identity;
mod join;
mod local;
mod socket;
mod transport;

use std::net::TcpListener;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bogorvm_base::{Cancellation, Error};
pub use hosts::read_hosts;
pub use identity::Identity;
use join::Greeting;
pub use local::{Children, listen_locally};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use transport::Endpoint;

/// Messages go between all pairs of workers, so their number grows with the square of this.
pub const MAX_WORKERS: usize = 1024;

/// The processes that are to meet, and which of them this is.
pub struct Roster {
    /// What messages call each one.
    pub names: Vec<String>,
    /// Where those before this one listen. Those after it call.
    pub earlier: Vec<String>,
    /// None if there is no other.
    pub listener: Option<TcpListener>,
    pub children: Children,
}

/// Why the workers cannot go on. The first cause stands.
#[derive(Clone)]
pub struct Alarm {
    cause: Arc<OnceLock<String>>,
    /// That of the check. A peer's is passed on to it.
    cancellation: Cancellation,
}

impl Alarm {
    pub fn raise(&self, cause: String) -> Broken {
        self.cause.get_or_init(|| cause);
        self.cancellation.cancel();
        Broken
    }

    pub fn cause(&self) -> Option<&str> {
        self.cause.get().map(String::as_str)
    }

    /// While the result lives, a panic of this thread raises the alarm, so that nobody waits for it.
    pub fn on_panic(&self) -> impl Drop {
        struct Guard<'a>(&'a Alarm);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                _ = std::thread::panicking().then(|| self.0.raise("a worker has crashed".to_owned()));
            }
        }
        Guard(self)
    }
}

/// A round has failed, because of an [`Alarm`] or because another worker has left the check.
#[derive(Debug)]
pub struct Broken;

/// One worker. Number 0 leads, and makes the report.
pub struct Member {
    pub index: usize,
    /// The name of each worker's process.
    pub processes: Arc<[String]>,
    pub alarm: Alarm,
    endpoint: Endpoint,
}

#[derive(Serialize, Deserialize)]
enum Message<T> {
    Work(T),
    Last(Vec<u8>),
}

/// Gives this process's workers. If a peer is missing there is one, with its alarm raised.
pub fn form(
    roster: &mut Roster,
    identity: &Identity,
    jobs: usize,
    timeout: Duration,
    cancellation: Cancellation,
) -> Result<Vec<Member>, Error> {
    let (own, alarm) = (roster.earlier.len(), Alarm { cause: Arc::default(), cancellation });
    let greeting = Greeting { index: own, processes: roster.names.len(), jobs, identity: identity.clone() };
    let peers = join::meet(roster, &greeting, timeout, &alarm)?;
    if alarm.cause().is_some() {
        let processes = roster.names[own..=own].into();
        return Ok(vec![Member { index: 0, processes, alarm, endpoint: Endpoint::closed() }]);
    }
    let sizes: Vec<usize> = peers.iter().map(|peer| peer.as_ref().map_or(jobs, |peer| peer.jobs)).collect();
    if sizes.iter().any(|&size| size > MAX_WORKERS) || sizes.iter().sum::<usize>() > MAX_WORKERS {
        return Err(Error::Usage(format!("a check can have at most {MAX_WORKERS} workers")));
    }
    let homes: Vec<usize> = sizes.iter().enumerate().flat_map(|(process, &size)| vec![process; size]).collect();
    let processes: Arc<[String]> = homes.iter().map(|&home| roster.names[home].clone()).collect();
    let watch = |(peer, name): (Option<join::Connection>, &String)| {
        Some(socket::Watched::new(peer?.stream, name, timeout, &alarm))
    };
    let sockets = peers.into_iter().zip(&roster.names).map(watch).collect();
    let endpoints = transport::open(sockets, own, homes, &alarm)
        .map_err(|error| Error::Usage(format!("cannot start the threads that talk to the peers: {error}")))?;
    let member = |(index, endpoint)| Member { index, processes: processes.clone(), alarm: alarm.clone(), endpoint };
    Ok(endpoints.into_iter().map(member).collect())
}

pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can be serialised")
}

impl Member {
    pub fn leads(&self) -> bool {
        self.index == 0
    }

    /// That of its process.
    pub fn name(&self) -> &str {
        &self.processes[self.index]
    }

    pub fn count(&self) -> usize {
        self.processes.len()
    }

    /// One round: sends `message(worker)` to each worker, itself included, and gives what each has sent.
    pub fn exchange<T: Serialize + DeserializeOwned>(
        &self,
        mut message: impl FnMut(usize) -> T,
    ) -> Result<Vec<T>, Broken> {
        let messages =
            self.endpoint.swap((0..self.count()).map(|to| to_bytes(&Message::Work(message(to)))).collect())?;
        let open = |(from, bytes): (usize, &Vec<u8>)| match self.read(from, bytes)? {
            Message::Work(content) => Ok(content),
            Message::Last(_) => Err(Broken),
        };
        messages.iter().enumerate().map(open).collect()
    }

    /// Waits until every worker has left the present check, and gives their last words.
    pub fn leave<T: Serialize + DeserializeOwned>(&self, words: &T) -> Result<Vec<T>, Broken> {
        let last = to_bytes(&Message::<()>::Last(to_bytes(words)));
        loop {
            let mut heard = Vec::new();
            for (from, bytes) in self.endpoint.swap(vec![last.clone(); self.count()])?.iter().enumerate() {
                if let Message::<()>::Last(words) = self.read(from, bytes)? {
                    heard.push(self.read(from, &words)?);
                }
            }
            if heard.len() == self.count() {
                return Ok(heard);
            }
        }
    }

    /// Call after the last round. It returns once every worker has had that round, or one has seen that and exited.
    pub fn hang_up(&self) {
        self.endpoint.expect_silence();
        _ = self.leave(&());
    }

    fn read<T: DeserializeOwned>(&self, from: usize, bytes: &[u8]) -> Result<T, Broken> {
        postcard::from_bytes(bytes)
            .map_err(|_| self.alarm.raise(format!("{} sent a garbled message", self.processes[from])))
    }
}

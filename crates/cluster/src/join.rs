//! Connects every two processes, and has them compare what they are about to check.
//!
//! Timely's own connecting waits for ever, prints to standard output and compares nothing, so it is given these sockets.

use std::io::{self, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use bogorvm_base::{Error, wording};
use serde::{Deserialize, Serialize};

use super::{Alarm, Identity, Roster};

/// A greeting is this, a length and JSON, in every version, so that any two can name their difference.
const MAGIC: [u8; 8] = *b"bogorvm\n";
const MAX_GREETING_BYTES: u32 = 256 << 20;
const BETWEEN_TRIES: Duration = Duration::from_millis(5);
/// For a host that does not answer, and for a caller that says nothing.
const LONGEST_TRY: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub index: usize,
    pub processes: usize,
    pub jobs: usize,
    pub identity: Identity,
}

pub struct Connection {
    pub stream: TcpStream,
    pub jobs: usize,
}

/// Gives a peer for each process but this one, or raises the alarm. An error is a peer that checks something else.
pub fn meet(
    roster: &mut Roster,
    ours: &Greeting,
    timeout: Duration,
    alarm: &Alarm,
) -> Result<Vec<Option<Connection>>, Error> {
    let (started, mut refusal) = (Instant::now(), None);
    let mut peers: Vec<Option<Connection>> = roster.names.iter().map(|_| None).collect();
    let mut next_calls = vec![started; roster.earlier.len()];
    let cancelled = || alarm.cancellation.is_cancelled().then(|| wording::INTERRUPTED.to_owned());
    loop {
        let missing: Vec<usize> = (0..peers.len()).filter(|&it| it != ours.index && peers[it].is_none()).collect();
        let left = timeout.saturating_sub(started.elapsed());
        if missing.is_empty() {
            break;
        } else if let Some(cause) =
            reason_to_give_up(roster, &missing, left.is_zero().then_some(timeout)).or_else(cancelled)
        {
            alarm.raise(cause);
            break;
        }
        let answered = roster.listener.as_ref().and_then(|listener| answer(listener.accept().ok()?.0, ours).ok());
        let called = missing.iter().filter(|&&index| index < ours.index).filter_map(|&index| {
            (Instant::now() >= next_calls[index]).then_some(())?;
            let met = call(&roster.earlier[index], ours, left);
            next_calls[index] = Instant::now() + (started.elapsed() / 8).min(LONGEST_TRY / 4);
            met.ok().filter(|(_, theirs)| theirs.index == index || theirs.identity != ours.identity)
        });
        for (stream, theirs) in answered.into_iter().chain(called.collect::<Vec<_>>()) {
            refusal = refusal.or_else(|| objection(roster, ours, &theirs));
            // The others are still met after a refusal, so that each can say why it stops.
            if missing.contains(&theirs.index) {
                peers[theirs.index] = Some(Connection { stream, jobs: theirs.jobs });
            }
        }
        std::thread::sleep(BETWEEN_TRIES);
    }
    roster.listener = None;
    refusal.map_or(Ok(peers), |refusal| Err(Error::Usage(refusal)))
}

fn reason_to_give_up(roster: &mut Roster, missing: &[usize], waited: Option<Duration>) -> Option<String> {
    let names = || missing.iter().map(|&index| roster.names[index].as_str()).collect::<Vec<_>>().join(" and ");
    let late = waited.map(|waited| format!("{} did not join within {}", names(), humantime::format_duration(waited)));
    let ended = roster.children.first_ended().filter(|index| missing.contains(index));
    late.or(ended.map(|index| format!("{} ended before it joined", roster.names[index])))
}

fn objection(roster: &Roster, ours: &Greeting, theirs: &Greeting) -> Option<String> {
    let name = roster.names.get(theirs.index).cloned().unwrap_or_else(|| format!("host {}", theirs.index));
    let difference = ours.identity.difference(&theirs.identity).or_else(|| match () {
        _ if theirs.processes != ours.processes => Some(format!("it expects {} processes", theirs.processes)),
        _ => (theirs.jobs == 0).then(|| "it has no worker".to_owned()),
    });
    difference.map(|difference| format!("{name} is set up for another check: {difference}"))
}

fn call(address: &str, ours: &Greeting, patience: Duration) -> io::Result<(TcpStream, Greeting)> {
    let connect = |address| TcpStream::connect_timeout(&address, LONGEST_TRY).ok();
    let mut stream = address.to_socket_addrs()?.find_map(connect).ok_or(io::ErrorKind::NotConnected)?;
    prepare(&stream, patience)?;
    send(&mut stream, ours)?;
    receive(&mut stream).map(|theirs| (stream, theirs))
}

fn answer(mut stream: TcpStream, ours: &Greeting) -> io::Result<(TcpStream, Greeting)> {
    prepare(&stream, LONGEST_TRY)?;
    let theirs = receive(&mut stream)?;
    send(&mut stream, ours).map(|()| (stream, theirs))
}

fn prepare(stream: &TcpStream, timeout: Duration) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(timeout))?;
    stream.set_write_timeout(Some(timeout))
}

fn send(stream: &mut TcpStream, greeting: &Greeting) -> io::Result<()> {
    let json = serde_json::to_vec(greeting)?;
    stream.write_all(&[&MAGIC[..], &(json.len() as u32).to_be_bytes(), &json].concat())
}

/// Reads no byte beyond the greeting, since what follows is timely's.
fn receive(stream: &mut TcpStream) -> io::Result<Greeting> {
    let (mut magic, mut length, mut json) = ([0; MAGIC.len()], [0; 4], Vec::new());
    stream.read_exact(&mut magic)?;
    stream.read_exact(&mut length)?;
    let length = u32::from_be_bytes(length);
    if magic != MAGIC || length > MAX_GREETING_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    stream.take(length.into()).read_to_end(&mut json)?;
    Ok(serde_json::from_slice(&json)?)
}

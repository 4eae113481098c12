//! Carries messages on timely dataflow. A round is an epoch, and timely's progress tracking tells when it is over.
//!
//! Each process has one timely worker, on a thread that does no searching. So its heartbeat goes on through long steps.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};
use timely::dataflow::InputHandleVec;
use timely::dataflow::operators::vec::Broadcast;
use timely::dataflow::operators::{Exchange, Input, Inspect, Probe};
use timely::worker::Worker;

use super::socket::Watched;
use super::{Alarm, Broken};

const HEARTBEAT: Duration = Duration::from_millis(100);
/// For the cause of a failure to get out before this process ends, so that peers do not blame it.
const TIME_TO_SEND_CAUSE: Duration = Duration::from_millis(100);

/// By the index of the worker at the other end.
type Messages = Vec<Vec<u8>>;
/// The round, the receiver and the sender.
type Address = (u64, usize, usize);

/// It reaches a peer whose workers are in the middle of something long.
#[derive(Clone, Serialize, Deserialize)]
enum Beat {
    Alive,
    Interrupted,
    Failed(String),
}

pub struct Endpoint {
    worker: usize,
    outgoing: Sender<(usize, Messages)>,
    incoming: Receiver<Messages>,
    router_thread: Thread,
    is_over: Arc<AtomicBool>,
}

struct Router {
    /// The process of each worker.
    homes: Vec<usize>,
    outgoing: Receiver<(usize, Messages)>,
    incoming: Vec<(usize, Sender<Messages>)>,
    alarm: Alarm,
    is_over: Arc<AtomicBool>,
}

/// Gives the index and the endpoint of each worker of process `own`.
pub fn open(
    sockets: Vec<Option<Watched>>,
    own: usize,
    homes: Vec<usize>,
    alarm: &Alarm,
) -> io::Result<Vec<(usize, Endpoint)>> {
    let hooks = Hooks::default();
    let within = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
    let (mut builders, threads) = initialize_networking_from_sockets(within, sockets, own, 1, hooks)?;
    // Dropping them would wait for a peer that may be gone.
    std::mem::forget(threads);
    let channel = |worker| {
        let (sender, receiver) = mpsc::channel();
        ((worker, sender), (worker, receiver))
    };
    let (senders, receivers): (_, Vec<_>) = (0..homes.len()).filter(|&it| homes[it] == own).map(channel).unzip();
    let ((outgoing, collected), is_over) = (mpsc::channel(), Arc::<AtomicBool>::default());
    let router =
        Router { homes, outgoing: collected, incoming: senders, alarm: alarm.clone(), is_over: is_over.clone() };
    let router_thread = thread::Builder::new().name("transport".into()).spawn(move || {
        let alarm = router.alarm.clone();
        let _watch = alarm.on_panic();
        // Spinning would take a core from the search, and without a clock timely never parks.
        let config = WorkerConfig::default().idle_spin(Duration::ZERO);
        let mut worker = Worker::new(config, Allocator::Tcp(builders.remove(0).build()), Some(Instant::now()));
        router.serve(&mut worker);
        // Timely takes a dropped worker for one that has finished.
        std::mem::forget(worker);
    })?;
    let endpoint = |(worker, incoming)| {
        let (outgoing, router_thread, is_over) = (outgoing.clone(), router_thread.thread().clone(), is_over.clone());
        (worker, Endpoint { worker, outgoing, incoming, router_thread, is_over })
    };
    Ok(receivers.into_iter().map(endpoint).collect())
}

impl Endpoint {
    /// One with which every round fails.
    pub fn closed() -> Endpoint {
        let (outgoing, incoming) = (mpsc::channel().0, mpsc::channel().1);
        Endpoint { worker: 0, outgoing, incoming, router_thread: thread::current(), is_over: Arc::default() }
    }

    pub fn swap(&self, messages: Messages) -> Result<Messages, Broken> {
        self.outgoing.send((self.worker, messages)).map_err(|_| Broken)?;
        self.router_thread.unpark();
        self.incoming.recv().map_err(|_| Broken)
    }

    /// From now on, a peer that goes away is no news to the others.
    pub fn expect_silence(&self) {
        self.is_over.store(true, Ordering::Relaxed);
    }
}

impl Router {
    /// Until the alarm is raised, or the workers are gone.
    fn serve(self, worker: &mut Worker) {
        let (mut messages, mut beats) = (InputHandleVec::new(), InputHandleVec::new());
        let arrived = Rc::<RefCell<BTreeMap<Address, Vec<u8>>>>::default();
        let (homes, received, alarm) = (self.homes, arrived.clone(), self.alarm.clone());
        let count = homes.len();
        let probe = worker.dataflow::<u64, _, _>(|scope| {
            let routed = scope.input_from(&mut messages).exchange(move |it: &(Address, Vec<u8>)| homes[it.0.1] as u64);
            routed.inspect(move |(address, bytes)| _ = received.borrow_mut().insert(*address, bytes.clone())).probe().0
        });
        worker.dataflow::<u64, _, _>(|scope| {
            let heard = scope.input_from(&mut beats).broadcast();
            heard.inspect(move |beat| match beat {
                Beat::Alive => {}
                Beat::Interrupted => alarm.cancellation.cancel(),
                Beat::Failed(cause) => _ = alarm.raise(cause.clone()),
            });
        });
        let (mut round, mut collected, mut last_beat) = (0, 0, Instant::now());
        while self.alarm.cause().is_none() {
            loop {
                let (from, sent) = match self.outgoing.try_recv() {
                    Ok(messages) => messages,
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => return,
                };
                sent.into_iter().enumerate().for_each(|(to, bytes)| messages.send(((round, to, from), bytes)));
                collected += 1;
                if collected == self.incoming.len() {
                    messages.advance_to(round + 1);
                }
            }
            if last_beat.elapsed() >= HEARTBEAT {
                last_beat = Instant::now();
                let is_interrupted = self.alarm.cancellation.is_cancelled();
                beats.send(if is_interrupted { Beat::Interrupted } else { Beat::Alive });
                beats.advance_to(beats.time() + 1);
            }
            worker.step_or_park(Some(HEARTBEAT));
            if !probe.less_equal(&round) {
                let take = |to, from| arrived.borrow_mut().remove(&(round, to, from)).unwrap_or_default();
                for (to, endpoint) in &self.incoming {
                    _ = endpoint.send((0..count).map(|from| take(*to, from)).collect());
                }
                (round, collected) = (round + 1, 0);
            }
        }
        let failed = Instant::now();
        beats.send(Beat::Failed(self.alarm.cause().unwrap_or_default().to_owned()));
        beats.advance_to(beats.time() + 1);
        while failed.elapsed() < TIME_TO_SEND_CAUSE && !self.is_over.load(Ordering::Relaxed) {
            worker.step_or_park(Some(TIME_TO_SEND_CAUSE / 10));
        }
    }
}

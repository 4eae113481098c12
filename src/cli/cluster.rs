//! A check by several processes, or one that is saved as it goes: starting the workers, and making one report of theirs.

use std::ffi::OsString;
use std::io::{self, Write};
use std::net::TcpListener;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::Command;

use bogorvm_base::host_stack::STACK_BYTES;
use bogorvm_cluster::{self as cluster, Children, Identity, Roster};
use bogorvm_engine::job::thread_count;
use bogorvm_engine::limit::Limit;
use bogorvm_engine::machine;
use bogorvm_engine::search::distributed::{Peer, Resumed, Saver};
use bogorvm_options::Request;
use bogorvm_report::{Report, Suite};
use serde::{Deserialize, Serialize};

use super::arguments::{Check, Format};
use super::{present, progress};
use crate::{Error, Options, Search, Verdict};

/// The checkpoint format whose rules for Java's steps and models still hold. Those for BIR models have never changed.
const OLDEST_TRUSTED_FOR_JAVA: u32 = 3;

/// This process's workers.
pub struct LocalPeers {
    peers: Vec<Peer>,
    /// Of the default limit on memory, each process gets one such part.
    local_processes: u64,
    leads: bool,
    _children: Children,
}

/// Why a worker has left a check, if that is no other worker's doing and no result.
#[derive(Serialize, Deserialize)]
struct ReasonForLeaving(Option<String>);

/// A process that `--processes` has started tells the first where it listens, before it does anything slow.
pub fn announce(check: &Check) -> Result<Option<TcpListener>, Error> {
    let listen = || {
        let (listener, address) = cluster::listen_locally()?;
        writeln!(io::stdout(), "{address}").map(|()| listener)
    };
    (!check.cluster.local_peer.is_empty()).then(listen).transpose().map_err(cannot_start)
}

fn cannot_start(error: io::Error) -> Error {
    Error::Usage(format!("cannot start the processes: {error}"))
}

/// Ignoring one of these would give another search than the one that was asked for.
pub fn refuse_misfits(check: &Check, options: &Options) -> Result<(), Error> {
    let is_sampling = matches!(options.search, Search::Random | Search::Pct | Search::Pos);
    let misfits = [
        (check.watch, "--watch"),
        (check.suggest_fix.is_some(), "--suggest-fix"),
        (options.profile, "--profile"),
        (options.delta, "--delta"),
        (options.max_preemptions.is_some(), "--preemptions"),
        (matches!(options.search, Search::Greedy | Search::Astar), "greedy and A* search"),
    ];
    if let Some((_, misfit)) = misfits.into_iter().find(|misfit| misfit.0) {
        return Err(Error::Usage(format!("{misfit} cannot be used with --processes, --hosts or a checkpoint")));
    } else if is_sampling && check.cluster.folder().is_some() {
        return Err(Error::Usage("random runs leave nothing to save; go on with another --seed instead".into()));
    }
    Ok(())
}

fn roster(check: &Check, listener: Option<TcpListener>) -> Result<Roster, Error> {
    let (flags, mut children) = (&check.cluster, Children::default());
    if let (Some(file), Some(index)) = (&flags.hosts, flags.host_index) {
        let names = cluster::read_hosts(file)?;
        let last = || Error::Usage(format!("--host-index goes from 0 to {} for {}", names.len() - 1, file.display()));
        let own = names.get(index).ok_or_else(last)?;
        let listener = TcpListener::bind(own).and_then(|listener| listener.set_nonblocking(true).map(|()| listener));
        let listener = listener.map_err(|error| Error::Usage(format!("cannot listen at {own}: {error}")))?;
        return Ok(Roster { earlier: names[..index].to_vec(), names, listener: Some(listener), children });
    }
    let count = flags.processes.unwrap_or(1);
    let names = (0..count).map(|index| format!("process {index}")).collect();
    if listener.is_some() || count == 1 {
        return Ok(Roster { names, earlier: flags.local_peer.clone(), listener, children });
    }
    let mut start = || {
        let (listener, own) = cluster::listen_locally()?;
        let mut told: Vec<OsString> = vec!["--end-with-stdin".into(), format!("--local-peer={own}").into()];
        for _ in 1..count {
            let address = children.start(Command::new(std::env::current_exe()?).args(check.words_with(&told)))?;
            told.push(format!("--local-peer={address}").into());
        }
        Ok(listener)
    };
    let listener = Some(start().map_err(cannot_start)?);
    Ok(Roster { names, earlier: Vec::new(), listener, children })
}

/// Only the first process reads and writes them.
fn checkpoints(check: &Check, identity: &Identity, is_java: bool) -> Result<(Option<Resumed>, Option<Saver>), Error> {
    let flags = &check.cluster;
    // One command line then serves to start a check and to go on with it.
    let [saved, read] = [&flags.checkpoint, &flags.resume].map(|it| std::path::absolute(it.as_ref()?).ok());
    let is_first_time = |folder: &&PathBuf| saved == read && !Resumed::exists(folder);
    let resumed = flags.resume.as_ref().filter(|it| !is_first_time(it)).map(|folder| Resumed::open(folder, identity));
    let mut resumed = resumed.transpose()?;
    resumed.iter_mut().filter(|_| is_java).for_each(|it| it.search_again_before(OLDEST_TRUSTED_FOR_JAVA));
    let open = |folder: &PathBuf| Saver::open(folder, identity.clone(), flags.checkpoint_interval, resumed.as_ref());
    flags.folder().map(open).transpose().map(|saver| (resumed, saver))
}

impl LocalPeers {
    pub fn connect(
        check: &Check,
        mut identity: Identity,
        is_java: bool,
        listener: Option<TcpListener>,
    ) -> Result<LocalPeers, Error> {
        let flags = &check.cluster;
        progress::stop_on_signals(true);
        let leads = flags.leads();
        let (mut resumed, mut saver) = if leads { checkpoints(check, &identity, is_java)? } else { (None, None) };
        identity.set("the version of bogorvm", env!("CARGO_PKG_VERSION").to_owned());
        let options = check.options();
        let is_spread = flags.processes.is_some() || flags.hosts.is_some();
        let jobs = thread_count(options.jobs.or(is_spread.then_some(NonZero::<usize>::MIN)));
        let mut roster = roster(check, listener)?;
        let peer = |member| {
            let mut peer = Peer::new(member);
            (peer.resumed, peer.saver) = (resumed.take(), saver.take());
            peer.shares_memory = !is_spread;
            peer
        };
        let peers = cluster::form(&mut roster, &identity, jobs, flags.peer_timeout, options.cancellation)?
            .into_iter()
            .map(peer)
            .collect();
        Ok(LocalPeers {
            peers,
            local_processes: flags.processes.unwrap_or(1).into(),
            leads,
            _children: roster.children,
        })
    }

    /// Has each worker run the search. Only the first process's report counts.
    pub fn check(
        &mut self,
        options: &Options,
        search: &(dyn Fn(Request) -> Result<Report, Error> + Sync),
    ) -> Result<Report, Error> {
        let mut options = options.clone();
        options.memory_limit.get_or_insert_with(|| machine::memory_bytes() / self.local_processes);
        let work = |peer: &mut Peer| {
            let (alarm, mut request) = (peer.member.alarm.clone(), Request::new(&options));
            let _watch = alarm.on_panic();
            request.job.peer = Some(peer);
            let result = if alarm.cause().is_some() { Ok(Report::incomplete(Limit::Workers)) } else { search(request) };
            conclude(peer, result)
        };
        let (first, others) = self.peers.split_first_mut().expect("a process has a worker");
        std::thread::scope(|scope| {
            for peer in others {
                if let Err(error) =
                    std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(peer))
                {
                    first.member.alarm.raise(format!("a worker's thread could not be started: {error}"));
                }
            }
            work(first)
        })
    }

    /// Gives every process the first one's output and exit status.
    pub fn finish(mut self, suite: &Suite, format: Format) -> (String, u8) {
        let told = self.leads.then(|| [Format::Text, Format::Json].map(|format| present(suite, format)));
        let part = |Peer { member, .. }: &mut Peer, told: Option<&[(String, u8); 2]>| {
            let heard = member.leave(&told.cloned()).ok().and_then(|mut words| words.swap_remove(0));
            member.hang_up();
            heard
        };
        let (first, others) = self.peers.split_first_mut().expect("a process has a worker");
        let heard = std::thread::scope(|scope| {
            others.iter_mut().for_each(|peer| _ = scope.spawn(|| part(peer, None)));
            part(first, told.as_ref())
        });
        heard.map_or_else(|| present(suite, format), |outputs| outputs[format as usize].clone())
    }
}

/// A failure that has been replayed stands. Any other verdict needs every worker to have seen the check through.
fn conclude(peer: &mut Peer, result: Result<Report, Error>) -> Result<Report, Error> {
    let by_others = Some(Limit::Workers.to_string());
    let reasons = peer.member.leave(&ReasonForLeaving(match &result {
        Ok(report) => report.reason.clone().filter(|_| report.limit != Some(Limit::Workers)),
        Err(error) => Some(error.to_string()),
    }));
    let mut report = peer.resumed.as_mut().and_then(|resumed| resumed.refusal.take()).map_or(result, Err)?;
    let versions = peer.resumed.iter().flat_map(Resumed::other_versions);
    report.assumptions.extend(versions.map(|it| format!("bogorvm {it} was right in its part, before the checkpoint")));
    let named = |(reason, process): (&ReasonForLeaving, &String)| {
        Some(format!("{process} has stopped: {}", reason.0.as_ref()?))
    };
    let cause = match &reasons {
        Err(_) => peer.member.alarm.cause().map(str::to_owned).or(by_others),
        Ok(reasons) if report.limit == Some(Limit::Workers) => {
            reasons.iter().zip(peer.member.processes.iter()).find_map(named)
        }
        Ok(_) if !peer.member.leads() => by_others,
        Ok(_) => None,
    };
    if cause.is_some() && matches!(report.verdict, Verdict::Verified | Verdict::Incomplete | Verdict::Skipped) {
        (report.verdict, report.reason) = (Verdict::Incomplete, cause);
    }
    report.stats.workers = peer.clear();
    Ok(report)
}

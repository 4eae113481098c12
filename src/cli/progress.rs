//! Tells the user that a long check is alive: one changing line on a terminal, and sparse plain lines elsewhere.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use bogorvm_engine::control::Progress;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::arguments::Format;

pub const CLEAR_LINE: &str = "\r\x1b[K";
const TICK: Duration = Duration::from_millis(500);
const FOUND: &str = "found a failing schedule, and shortening it; Ctrl-C shows it as it is";

/// Signals go to the whole process, so this one flag cancels whichever check the command is running.
pub static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes Ctrl-C end a check with a report, as a bound would. With `or_term`, so does SIGTERM.
pub fn stop_on_signals(or_term: bool) {
    static ARE_HANDLED: Once = Once::new();
    ARE_HANDLED.call_once(|| {
        // Without a handler, a signal ends the process as usual.
        for signal in [SIGINT].into_iter().chain(or_term.then_some(SIGTERM)) {
            _ = signal_hook::flag::register(signal, INTERRUPTED.clone());
        }
    });
}

pub fn while_running<T>(progress: &Progress, format: Format, check: impl FnOnce() -> T) -> T {
    stop_on_signals(false);
    progress.has_failure.store(false, Ordering::Relaxed);
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (started, is_terminal) = (Instant::now(), io::stderr().is_terminal());
            let interval = if is_terminal { TICK } else { Duration::from_secs(30) };
            // A program that reads JSON may have joined the two streams, and gets nothing else from a short check.
            let is_for_people = is_terminal || matches!(format, Format::Text);
            let (mut last, mut has_told) = (started, false);
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let has_failure = is_for_people && progress.has_failure.load(Ordering::Relaxed);
                if has_told || !has_failure && last.elapsed() < interval {
                    continue;
                }
                let line = if has_failure { FOUND.to_owned() } else { describe(progress, started.elapsed()) };
                (last, has_told) = (Instant::now(), has_failure);
                _ = if is_terminal {
                    write!(io::stderr(), "{CLEAR_LINE}{line}")
                } else {
                    writeln!(io::stderr(), "{line}")
                };
            }
            if is_terminal && last != started {
                _ = write!(io::stderr(), "{CLEAR_LINE}");
            }
        });
        let _running = running;
        check()
    })
}

fn describe(progress: &Progress, elapsed: Duration) -> String {
    let figures = [&progress.states, &progress.states_of_earlier_passes, &progress.depth];
    let [present, earlier, depth] = figures.map(|figure| figure.load(Ordering::Relaxed));
    let states = present + earlier;
    let megabytes = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem >> 20);
    let rate = states as f64 / elapsed.as_secs_f64();
    format!("{states} states, {rate:.0} a second, depth {depth}, {megabytes} MB, {} s", elapsed.as_secs())
}

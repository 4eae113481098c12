//! What the command shares with the check that it runs: a request to stop, and figures for the progress line.

use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, LazyLock};

#[derive(Default)]
pub struct Signals {
    pub interrupted: Arc<AtomicBool>,
    pub states: AtomicU64,
    pub depth: AtomicU64,
}

pub static SIGNALS: LazyLock<Signals> = LazyLock::new(Signals::default);

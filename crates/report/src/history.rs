//! The calls that threads have made on one object, and their table.

use std::fmt::{self, Display, Formatter};

use bogorvm_base::escape::shortened;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Call {
    pub thread: String,
    /// Such as `offer(1)`.
    pub call: String,
    /// A value, `void`, or `throws` and a class. None if the call has not returned.
    pub result: Option<String>,
    /// The positions of its start and its return among those of all calls.
    pub start: usize,
    pub end: Option<usize>,
    #[serde(rename = "unexplained")]
    pub is_unexplained: bool,
}

impl Display for Call {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.result.as_deref() {
            None | Some("void") => write!(out, "{}", shortened(&self.call)),
            Some(result) => write!(out, "{}: {}", shortened(&self.call), shortened(result)),
        }
    }
}

/// A column for each thread, with time running down. A call that overlaps another's start or return takes several rows.
pub(crate) fn table(history: &[Call]) -> Vec<String> {
    let mut threads: Vec<&str> = history.iter().map(|call| &*call.thread).collect();
    threads.sort_by_key(|&thread| (thread != "main", thread));
    threads.dedup();
    let is_brief = |call: &Call| call.end == Some(call.start + 1);
    let cell = |thread: &str, time: usize| {
        let mut calls = history.iter().filter(|call| call.thread == thread);
        match calls.find(|call| call.start <= time && call.end.is_none_or(|end| time <= end)) {
            Some(call) if call.end == Some(time) => format!("{call}{}", if call.is_unexplained { "  <--" } else { "" }),
            Some(call) if call.start == time => format!("{} starts", shortened(&call.call)),
            Some(_) => "  :".to_owned(),
            None => String::new(),
        }
    };
    let events = history.len() + history.iter().filter(|call| call.end.is_some()).count();
    let times = (0..events).filter(|&time| !history.iter().any(|call| call.start == time && is_brief(call)));
    let mut rows = vec![threads.iter().map(|&thread| thread.to_owned()).collect::<Vec<_>>()];
    rows.extend(times.map(|time| threads.iter().map(|thread| cell(thread, time)).collect()));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let padded = |(column, cell): (usize, &String)| format!("| {cell:0$} ", width(column));
    rows.iter().map(|row| row.iter().enumerate().map(padded).collect::<String>() + "|").collect()
}

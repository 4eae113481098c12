//! A scan in a terminal: the schedule of each bug that fails it, then the table, then the findings.

use std::fmt::{self, Display, Formatter};

use bogorvm_base::escape::printable;
use bogorvm_base::wording::count;

use super::{Outcome, Scan};

const MAX_NAME_COLUMN: usize = 70;
const MAX_REMARK: usize = 160;

impl Display for Scan {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for finding in self.findings.iter().filter(|it| it.fails && it.outcome <= Outcome::Failing) {
            let first = self.rows.iter().find(|row| row.test == finding.tests[0]);
            first.iter().try_for_each(|row| writeln!(out, "{}", row.report))?;
        }
        // Most of a project's tests are single-threaded, and their number says enough.
        let mut rows = self.rows_by_outcome();
        rows.retain(|row| row.outcome <= Outcome::Proved);
        let outcomes = rows.iter().map(|row| row.outcome.words().len()).max().unwrap_or(0);
        let names = rows.iter().map(|row| row.test.chars().count()).max().unwrap_or(0).min(MAX_NAME_COLUMN);
        for row in &rows {
            let remark = row.remark();
            let end = remark.floor_char_boundary(MAX_REMARK);
            let more = if end < remark.len() { " ..." } else { "" };
            let line = format!("{:outcomes$}  {:names$}  {}{more}", row.outcome.words(), row.test, &remark[..end]);
            writeln!(out, "{}", printable(line.trim_end()))?;
        }
        if !self.findings.is_empty() {
            writeln!(out, "\n{}:", count(self.findings.len(), "finding"))?;
        }
        self.findings.iter().try_for_each(|finding| writeln!(out, "  {}", printable(&finding.sentence())))?;
        let unchanged = match self.rows.iter().filter(|row| row.unchanged).count() {
            0 => String::new(),
            tests => format!("; {tests} unchanged since the last scan, and not checked again"),
        };
        let (gap, tests) = (if rows.is_empty() { "" } else { "\n" }, count(self.rows.len(), "test"));
        let totals = if self.rows.is_empty() {
            "the inputs have none, or the patterns leave none".to_owned()
        } else {
            self.totals()
        };
        writeln!(out, "{gap}{tests} in {:.1} s: {totals}{unchanged}", self.seconds)
    }
}

impl super::Finding {
    pub(super) fn sentence(&self) -> String {
        let accepted = if self.accepted { ", accepted by the baseline" } else { "" };
        format!("{}: {} ({}{accepted})", self.outcome.words(), self.name, count(self.tests.len(), "test"))
    }
}

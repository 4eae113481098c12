//! The index of a scan: one page without scripts, which links the page of each failing schedule.

use bogorvm_base::escape::printable;
use bogorvm_base::wording::count;
use percent_encoding::utf8_percent_encode;
use quick_xml::escape::escape;

use super::{Finding, Outcome, Row, Scan};
use crate::sarif::ESCAPED;

const TEMPLATE: &str = include_str!("index.html");

fn text(words: &str) -> String {
    escape(printable(words)).into_owned()
}

/// The test's name, as a link if it has a page.
fn name(row: &Row) -> String {
    let Some(page) = &row.page else { return text(&row.test) };
    let segments: Vec<String> = page.split('/').map(|it| utf8_percent_encode(it, ESCAPED).to_string()).collect();
    format!("<a href=\"{}\">{}</a>", segments.join("/"), text(&row.test))
}

fn table<'a>(rows: impl Iterator<Item = &'a &'a Row>) -> String {
    let line = |row: &&Row| {
        let remark = match row.report.as_str() {
            "" => text(&row.remark()),
            report => {
                format!("<details><summary>{}</summary><pre>{}</pre></details>", text(&row.remark()), escape(report))
            }
        };
        format!("<tr class=\"{:?}\"><td>{}<td>{}<td>{remark}\n", row.outcome, row.outcome.words(), name(row))
    };
    format!("<table>\n<tr><th>Outcome<th>Test<th>Why\n{}</table>\n", rows.map(line).collect::<String>())
}

impl Scan {
    pub fn to_html(&self) -> String {
        let finding = |finding: &Finding| {
            let tests: Vec<String> =
                self.rows.iter().filter(|row| finding.tests.contains(&row.test)).map(name).collect();
            format!("<li>{}<br>{}\n", text(&finding.sentence()), tests.join(", "))
        };
        let mut body =
            format!("<p>{} in {:.1} s: {}</p>\n", count(self.rows.len(), "test"), self.seconds, self.totals());
        if !self.findings.is_empty() {
            body +=
                &format!("<h2>Findings</h2>\n<ol>\n{}</ol>\n", self.findings.iter().map(finding).collect::<String>());
        }
        let rows = self.rows_by_outcome();
        let (shown, folded) = rows.split_at(rows.partition_point(|row| row.outcome <= Outcome::Proved));
        body += &format!("<h2>Tests</h2>\n{}", table(shown.iter()));
        if !folded.is_empty() {
            body += &format!(
                "<details><summary>Single-threaded and skipped tests</summary>\n{}</details>\n",
                table(folded.iter())
            );
        }
        TEMPLATE.replacen("{{body}}", &body, 1)
    }
}

//! The XML format of Ant's and Surefire's test reports, which CI services read.

use std::io;

use bogorvm_base::escape::printable;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Kind, Report, Suite, Verdict};

type Xml = Writer<Vec<u8>>;

impl Suite {
    pub fn to_junit(&self) -> io::Result<Vec<u8>> {
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let totals = totals(&self.0);
        xml.create_element("testsuites").with_attributes(borrowed(&totals)).write_inner_content(|xml| {
            self.0.chunk_by(|a, b| names(a).0 == names(b).0).try_for_each(|reports| write_class(xml, reports))
        })?;
        Ok(xml.into_inner())
    }
}

fn borrowed<'a>(attributes: &'a [(&'a str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

/// The element that marks a test which did not pass.
fn mark(report: &Report) -> Option<&'static str> {
    match report.verdict {
        Verdict::Violation => Some("failure"),
        Verdict::Incomplete if report.accepted => None,
        Verdict::Incomplete | Verdict::Unsupported => Some("error"),
        Verdict::Skipped => Some("skipped"),
        Verdict::Verified => None,
    }
}

fn totals(reports: &[Report]) -> [(&'static str, String); 5] {
    let marked = |element| reports.iter().filter(|report| mark(report) == Some(element)).count().to_string();
    [
        ("tests", reports.len().to_string()),
        ("failures", marked("failure")),
        ("errors", marked("error")),
        ("skipped", marked("skipped")),
        ("time", format!("{:.3}", reports.iter().map(|report| report.stats.seconds).sum::<f64>())),
    ]
}

/// The class and the method.
fn names(report: &Report) -> (String, String) {
    let entry = report.entry.as_ref().map(|entry| (&*entry.class, &*entry.method));
    let (class, method) =
        report.test.as_ref().and_then(|test| test.split_once('#')).or(entry).unwrap_or(("bogorvm", "check"));
    (printable(class), printable(method))
}

fn write_class(xml: &mut Xml, reports: &[Report]) -> io::Result<()> {
    let (name, totals) = (names(&reports[0]).0, totals(reports));
    let suite = xml.create_element("testsuite").with_attribute(("name", &*name)).with_attributes(borrowed(&totals));
    suite.write_inner_content(|xml| reports.iter().try_for_each(|report| write_case(xml, report))).map(drop)
}

fn write_case(xml: &mut Xml, report: &Report) -> io::Result<()> {
    let ((class, name), text) = (names(report), report.to_string());
    let attributes = [("classname", class), ("name", name), ("time", format!("{:.3}", report.stats.seconds))];
    let kind = match report.violation.as_ref().map(|violation| &violation.kind) {
        Some(Kind::Assertion(thrown) | Kind::Exception(thrown)) => printable(&thrown.exception),
        Some(kind) => kind.name().to_owned(),
        None => report.verdict.name().to_owned(),
    };
    let message = printable(&report.headline().split_whitespace().collect::<Vec<_>>().join(" "));
    let content = |xml: &mut Xml| {
        let element = match mark(report) {
            Some("skipped") => xml.create_element("skipped").with_attribute(("message", &*message)),
            Some(mark) => xml.create_element(mark).with_attributes([("message", &*message), ("type", &*kind)]),
            None => xml.create_element("system-out"),
        };
        element.write_text_content(BytesText::new(&text)).map(drop)
    };
    xml.create_element("testcase").with_attributes(borrowed(&attributes)).write_inner_content(content).map(drop)
}

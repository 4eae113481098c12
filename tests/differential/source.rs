//! Wraps the threads' statements into a Java class that prints what they saw.

use crate::differential::declarations::DECLARATIONS;
use crate::differential::template::Vocabulary;

#[derive(Clone, Default)]
pub struct Thread {
    pub statements: Vec<String>,
    /// Main does not join a daemon.
    pub daemon: bool,
}

impl Thread {
    /// The statements that do more than start a thread.
    pub fn work(&self) -> impl Iterator<Item = &str> {
        self.statements.iter().map(String::as_str).filter(|java| !java.ends_with(".start();"))
    }
}

const IMPORTS: &str = "import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
";

/// `show` avoids strings: their hundreds of heap accesses would each be a state, for every outcome.
const HELPERS: &str = "    static void finish(Thread t) {
        while (true) try { t.join(); return; } catch (InterruptedException e) { }
    }
    static void show(int... values) {
        byte[] line = new byte[12 * values.length];
        int at = line.length;
        for (int i = values.length - 1; i >= 0; i--) {
            line[--at] = (byte) (i == values.length - 1 ? '\\n' : ' ');
            long rest = values[i] & 0xffffffffL;
            do line[--at] = (byte) ('0' + rest % 10); while ((rest /= 10) != 0);
        }
        System.out.write(line, at, line.length - at);
        System.out.flush();
    }
";

pub fn write(class: &str, threads: &[Thread], vocabulary: &mut Vocabulary) -> String {
    let mut members = String::new();
    let mut shown = vec!["r".to_owned()];
    let (mut setup, mut joins) = (vec!["t0 = Thread.currentThread();".to_owned()], Vec::new());
    for (index, worker) in threads.iter().enumerate().skip(1) {
        let body = indented(12, &worker.statements);
        members += &format!("    static Worker{index} t{index};\n    static class Worker{index} extends Thread {{\n");
        members += &format!("        int seen;\n        public void run() {{\n            int r = 1;\n{body}");
        members += "            seen = r;\n        }\n    }\n";
        setup.push(format!("t{index} = new Worker{index}();"));
        shown.push(format!("t{index}.seen"));
        if worker.daemon {
            setup.push(format!("t{index}.setDaemon(true);"));
        } else {
            joins.push(format!("finish(t{index});"));
        }
    }
    let main = indented(8, &[setup, threads[0].statements.clone(), joins].concat());

    let mut declared = String::new();
    for declaration in DECLARATIONS {
        if [&members, &main, &declared].into_iter().any(|java| words(java).any(|word| word == declaration.name)) {
            let java = if declaration.java.contains('$') {
                vocabulary.fill(&[declaration.java], &[0]).expect("declarations name no thread").remove(0)
            } else {
                declaration.java.to_owned()
            };
            declared += &format!("    {java}\n");
            shown.extend(declaration.shown.iter().map(|&value| value.to_owned()));
        }
    }
    let shown = shown.join(", ");
    format!(
        "{IMPORTS}
public class {class} {{
{declared}    static Thread t0;
{members}    public static void main(String[] args) {{
        int r = 1;
{main}        show({shown});
    }}
{HELPERS}}}
"
    )
}

pub fn words(java: &str) -> impl Iterator<Item = &str> {
    java.split(|c: char| !c.is_ascii_alphanumeric())
}

fn indented(width: usize, lines: &[String]) -> String {
    lines.iter().map(|line| format!("{:width$}{line}\n", "")).collect()
}

//! Reads the tables of operations in `families/`.
//!
//! Each line is a keyword and its text. `#` starts a comment line. A line that starts with `(21..)` or `(..20)` holds
//! only on those releases of the JDK, bounds included.
//!
//! | line | meaning |
//! | --- | --- |
//! | `family NAME` | starts a family. One without operations on this release is left out |
//! | `weight N` | how often it is drawn; 2 if absent |
//! | `steps N` | the most operations in a scenario, where more would be too much for the checker |
//! | `needs threads`, `loader` or `process` | each run needs new threads, or also new classes, or a new JVM |
//! | `mixes` | its operations may also be added to the scenarios of other families |
//! | `uses CLASS...` | claims classes that the family's code names |
//! | `field JAVA` | a member of the scenario, declared if its name is mentioned. All families share one namespace |
//! | `monitor JAVA` | an object whose monitor is sometimes held around an operation |
//! | `last NAME JAVA` | an operation that main does after the joins, if the field of that name is declared |
//! | `- JAVA` | an operation: an expression, whose value is recorded, or statements, which may return one |
//! | `- JAVA <- JAVA` | an operation that blocks, and one for another thread that lets it go on |
//! | `- JAVA => CLASS...` | also claims classes that the operation reaches without naming them |
//!
//! In the Java text, `[[a|b]]` is a random choice, `PEER` is another of the scenario's threads, `STEP` is the
//! operation's number, and `INNER;` is a further operation. `jitter(0);` adds a delay on HotSpot.
//!
//! An operation must not show what the checker's assumptions leave out: the time, a hash code, a random number, a
//! thread's id or default name, or the effect of a timeout between a few milliseconds and for ever. It must not change
//! the JVM, or the main thread, in a way that a later run could see.

use fastrand::Rng;

const FILES: [&str; 9] = [
    include_str!("families/threads.txt"),
    include_str!("families/synchronisers.txt"),
    include_str!("families/pools.txt"),
    include_str!("families/memory.txt"),
    include_str!("families/platform.txt"),
    include_str!("families/files.txt"),
    include_str!("families/reflection.txt"),
    include_str!("families/loaders.txt"),
    include_str!("families/library.txt"),
];

pub struct Tables {
    pub release: u32,
    pub families: Vec<Family>,
    /// In the order of the tables, in which a field follows those that its initialiser uses.
    pub fields: Vec<Field>,
}

#[derive(Default)]
pub struct Family {
    pub name: &'static str,
    pub weight: usize,
    pub steps: usize,
    pub isolation: Isolation,
    pub mixes: bool,
    pub uses: Vec<&'static str>,
    pub monitors: Vec<&'static str>,
    pub operations: Vec<Operation>,
}

/// What must be new for each real run.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Isolation {
    #[default]
    Object,
    Threads,
    Loader,
    Process,
}

pub struct Operation {
    pub java: &'static str,
    pub partner: Option<&'static str>,
    pub reaches: Vec<&'static str>,
}

pub struct Field {
    pub name: &'static str,
    pub java: &'static str,
    pub last: Vec<&'static str>,
}

impl Tables {
    pub fn for_release(release: u32) -> Tables {
        let mut tables = Tables { release, families: Vec::new(), fields: Vec::new() };
        let lines =
            FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.is_empty() && !line.starts_with('#'));
        for line in lines.filter_map(|line| on_release(line, release)) {
            tables.add(line);
        }
        tables.families.retain(|family| !family.operations.is_empty());
        tables
    }

    fn add(&mut self, line: &'static str) {
        let (keyword, text) = line.split_once(' ').unwrap_or((line, ""));
        if keyword == "family" {
            return self.families.push(Family { name: text, weight: 2, steps: 7, ..Family::default() });
        }
        let family = self.families.last_mut().expect("a table starts with a family");
        match (keyword, text) {
            ("weight", _) => family.weight = text.parse().expect(line),
            ("steps", _) => family.steps = text.parse().expect(line),
            ("needs", "process") => family.isolation = Isolation::Process,
            ("needs", "threads") => family.isolation = Isolation::Threads,
            ("needs", "loader") => family.isolation = Isolation::Loader,
            ("mixes", "") => family.mixes = true,
            ("uses", _) => family.uses.extend(text.split(' ')),
            ("monitor", _) => family.monitors.push(text),
            ("field", _) => {
                let name = declared_name(text);
                assert!(self.fields.iter().all(|field| field.name != name), "{name} is declared twice");
                self.fields.push(Field { name, java: text, last: Vec::new() });
            }
            ("last", _) => {
                let (name, java) = text.split_once(' ').expect(line);
                self.fields.iter_mut().find(|field| field.name == name).expect(line).last.push(java);
            }
            ("-", _) => {
                let (text, reaches) = text.split_once(" => ").unwrap_or((text, ""));
                let (java, partner) = text.split_once(" <- ").map_or((text, None), |(java, other)| (java, Some(other)));
                family.operations.push(Operation { java, partner, reaches: reaches.split_whitespace().collect() });
            }
            _ => panic!("not a line of a table: {line}"),
        }
    }

    /// The fields that this code mentions, and those that they mention in turn.
    pub fn fields_for<'a>(&self, code: impl Iterator<Item = &'a str>) -> Vec<&Field> {
        let mut is_needed = vec![false; self.fields.len()];
        let mut unread: Vec<&str> = code.collect();
        while let Some(java) = unread.pop() {
            for (field, is_needed) in self.fields.iter().zip(&mut is_needed) {
                if !*is_needed && mentions(java, field.name) {
                    *is_needed = true;
                    unread.push(field.java);
                    unread.extend(&field.last);
                }
            }
        }
        self.fields.iter().zip(is_needed).filter_map(|(field, is_needed)| is_needed.then_some(field)).collect()
    }
}

/// Replaces each `[[a|b]]` by one of its alternatives.
pub fn choose(template: &str, rng: &mut Rng) -> String {
    let Some((before, rest)) = template.split_once("[[") else { return template.to_owned() };
    let (alternatives, after) = rest.split_once("]]").expect(template);
    let alternatives: Vec<&str> = alternatives.split('|').collect();
    format!("{before}{}{}", alternatives[rng.usize(..alternatives.len())], choose(after, rng))
}

/// The line without its range of releases, unless that leaves this release out.
fn on_release(line: &str, release: u32) -> Option<&str> {
    let Some(guarded) = line.strip_prefix('(') else { return Some(line) };
    let (range, rest) = guarded.split_once(") ").expect(line);
    let (from, to) = range.split_once("..").expect(line);
    let bound = |text: &str| if text.is_empty() { release } else { text.parse().expect(line) };
    (bound(from) <= release && release <= bound(to)).then_some(rest)
}

fn declared_name(java: &str) -> &str {
    let head = [" =", "(", " {", ";", " extends ", " implements "].iter().filter_map(|end| java.find(end)).min();
    java[..head.expect(java)].rsplit(' ').next().expect(java)
}

/// Whether the name is a word of the code, and not a member of something else.
fn mentions(java: &str, name: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    java.match_indices(name).any(|(at, _)| {
        !java[..at].ends_with(|c| is_word(c) || c == '.') && !java[at + name.len()..].starts_with(is_word)
    })
}

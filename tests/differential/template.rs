//! Fills in the placeholders of a statement.
//!
//! | placeholder | stands for | chosen |
//! | --- | --- | --- |
//! | `$x` `$y`, `$v` `$w` | two plain and two volatile `int` variables | per program, at times swapped |
//! | `$m` `$n` | two locks, which safe rows take in this order | per program |
//! | `$ref` | a shared variable that holds a `Cell` or null | per program |
//! | `$any` | one of the `int` variables | per row |
//! | `$c` `$d` | fresh local names | per row |
//! | `$first` `$second` | the threads that run the row's first two parts | per row |
//! | `$other` | another thread | per use |
//! | `$elder` | a worker that this thread can join without closing a cycle | per use |
//! | `$k` | a digit, never 0, so that a raised flag stays raised | per use |
//! | `$ms` | a timeout, short or long | per use |
//! | `$fair` | whether a synchroniser is fair | per use |
//! | `$do`, `$maybe` | a simple statement; that or nothing | per use |
//! | `$see` | folds the expression after it into the thread's result | |
//! | `$caught` | a handler that notes an interrupt | |

use fastrand::Rng;

use crate::differential::declarations::{LOCKS, PLAIN, REFERENCES, VOLATILE};
use crate::differential::statements::SIMPLE;

/// The few variables that one program uses, so that its threads often meet.
pub struct Vocabulary {
    rng: Rng,
    plain: [&'static str; 2],
    volatile: [&'static str; 2],
    locks: [&'static str; 2],
    reference: &'static str,
    threads: usize,
    rows: usize,
    digits: usize,
}

/// What the parts of one row have in common.
struct Bindings<'a> {
    row: usize,
    plain: [&'static str; 2],
    any: &'static str,
    runners: &'a [usize],
}

impl Vocabulary {
    pub fn new(mut rng: Rng, threads: usize) -> Vocabulary {
        // Races make their sites end steps, which would hide a wrong rule if every program had them.
        let plain = if rng.u8(..8) == 0 { VOLATILE } else { PLAIN };
        Vocabulary {
            plain: two_of(&mut rng, plain),
            volatile: two_of(&mut rng, VOLATILE),
            locks: two_of(&mut rng, LOCKS),
            reference: REFERENCES[rng.usize(..REFERENCES.len())],
            rng,
            threads,
            rows: 0,
            digits: 0,
        }
    }

    /// Writes each part for the thread at the same place in `runners`. Fails if one has no thread to refer to.
    pub fn fill(&mut self, parts: &[&str], runners: &[usize]) -> Option<Vec<String>> {
        let [x, y] = self.plain;
        self.rows += 1;
        let bindings = Bindings {
            row: self.rows,
            plain: if self.rng.u8(..4) == 0 { [y, x] } else { [x, y] },
            any: [x, x, y, self.volatile[0], self.volatile[0]][self.rng.usize(..5)],
            runners,
        };
        parts.iter().zip(runners).map(|(part, &runner)| self.fill_part(part, runner, &bindings)).collect()
    }

    fn fill_part(&mut self, part: &str, runner: usize, bindings: &Bindings) -> Option<String> {
        let mut pieces = part.split('$');
        let mut java = pieces.next()?.to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(piece.len()));
            java += &self.placeholder(name, runner, bindings)?;
            java += rest;
        }
        Some(java.replace("  ", " ").trim().to_owned())
    }

    fn placeholder(&mut self, name: &str, runner: usize, bindings: &Bindings) -> Option<String> {
        Some(match name {
            "x" => bindings.plain[0].into(),
            "y" => bindings.plain[1].into(),
            "v" => self.volatile[0].into(),
            "w" => self.volatile[1].into(),
            "m" => self.locks[0].into(),
            "n" => self.locks[1].into(),
            "ref" => self.reference.into(),
            "any" => bindings.any.into(),
            "c" | "d" => format!("{name}{}", bindings.row),
            "first" => format!("t{}", bindings.runners[0]),
            "second" => format!("t{}", bindings.runners[1]),
            "other" => format!("t{}", (runner + self.rng.usize(1..self.threads)) % self.threads),
            "elder" => format!("t{}", self.rng.choice(1..if runner == 0 { self.threads } else { runner })?),
            "k" => {
                self.digits += 1;
                (1 + self.digits % 8).to_string()
            }
            "ms" => if self.rng.u8(..3) == 0 { "5000" } else { "1" }.into(),
            "maybe" if self.rng.bool() => String::new(),
            "do" | "maybe" => {
                let simple = self.rng.choice(SIMPLE)?;
                self.fill(&[simple], &[runner])?.remove(0)
            }
            "fair" => (self.rng.u8(..3) == 0).to_string(),
            "see" => "r = r * 10 +".into(),
            "caught" => "catch (InterruptedException e) { r = r * 10 + 9; }".into(),
            _ => panic!("unknown placeholder ${name}"),
        })
    }
}

fn two_of(rng: &mut Rng, names: &[&'static str]) -> [&'static str; 2] {
    let first = rng.usize(..names.len());
    [names[first], names[(first + rng.usize(1..names.len())) % names.len()]]
}

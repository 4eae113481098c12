//! Assembles a method body from words separated by white space. Operands follow their instruction.
//!
//! | words | meaning |
//! | --- | --- |
//! | `name:` | a label; a jump may aim at `name` or `name+1` |
//! | `tableswitch LOW [ a b ] default`, `lookupswitch [ KEY a KEY b ] default` | switches |
//! | `print T` | prints the top of the stack, of type `I`, `J`, `F`, `D` or `A` (a reference) |
//! | `.catch FROM TO HANDLER CLASS` | a handler; the class may be `any` |
//! | `.locals N` | the number of locals, if 16 will not do |
//! | `// …` | a comment |
//!
//! No line table is written.

use std::collections::HashMap;
use std::fmt::Debug;
use std::str::FromStr;
use std::vec;

use super::opcodes::opcode;
use super::pool::{FIELD, INVOKE_DYNAMIC, METHOD, Pool};
use super::{shorts, table};

const MAX_STACK: u16 = 16;

/// Returns the body of a Code attribute.
pub fn assemble(source: &str, pool: &mut Pool) -> Vec<u8> {
    let lines = source.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    let mut code = Code {
        words: lines.flat_map(str::split_whitespace).collect::<Vec<_>>().into_iter(),
        pool,
        bytes: Vec::new(),
        labels: HashMap::new(),
        jumps: Vec::new(),
        handlers: Vec::new(),
        max_locals: 16,
    };
    while let Some(word) = code.words.next() {
        code.statement(word);
    }
    code.finish()
}

struct Code<'a> {
    words: vec::IntoIter<&'a str>,
    pool: &'a mut Pool,
    bytes: Vec<u8>,
    labels: HashMap<&'a str, usize>,
    jumps: Vec<Jump<'a>>,
    handlers: Vec<([&'a str; 3], u16)>,
    max_locals: u16,
}

/// An offset that is filled in once every label is known.
struct Jump<'a> {
    target: &'a str,
    instruction: usize,
    at: usize,
    width: usize,
}

impl<'a> Code<'a> {
    fn statement(&mut self, word: &'a str) {
        match word {
            ".locals" => self.max_locals = self.number(),
            ".catch" => {
                let labels = [self.word(), self.word(), self.word()];
                let class = self.word();
                self.handlers.push((labels, if class == "any" { 0 } else { self.pool.class(class) }));
            }
            "print" => self.print(),
            _ => match word.strip_suffix(':') {
                Some(label) => assert!(self.labels.insert(label, self.bytes.len()).is_none(), "two labels {label}"),
                None => self.instruction(word),
            },
        }
    }

    fn instruction(&mut self, name: &str) {
        let start = self.bytes.len();
        self.bytes.push(opcode(name));
        match name {
            "iload" | "lload" | "fload" | "dload" | "aload" | "istore" | "lstore" | "fstore" | "dstore" | "astore"
            | "ret" | "bipush" | "newarray" => self.immediates(1, 1),
            "sipush" => self.immediates(1, 2),
            "iinc" => self.immediates(2, 1),
            "wide" => {
                let widened = self.word();
                self.bytes.push(opcode(widened));
                self.immediates(if widened == "iinc" { 2 } else { 1 }, 2);
            }
            "ldc" => {
                let literal = self.word();
                self.bytes.push(self.pool.constant(literal).try_into().expect("this constant needs ldc_w"));
            }
            "ldc_w" | "ldc2_w" => self.pooled(Pool::constant),
            "new" | "anewarray" | "checkcast" | "instanceof" => self.pooled(Pool::class),
            "getstatic" | "putstatic" | "getfield" | "putfield" => self.pooled(|pool, word| pool.member(FIELD, word)),
            "invokevirtual" | "invokespecial" | "invokestatic" => self.pooled(|pool, word| pool.member(METHOD, word)),
            "invokedynamic" => {
                self.pooled(|pool, word| pool.dynamic(INVOKE_DYNAMIC, word));
                self.bytes.extend([0, 0]);
            }
            "tableswitch" | "lookupswitch" => self.switch(name, start),
            "goto_w" | "jsr_w" => self.branch(start, 4),
            _ if name == "goto" || name == "jsr" || name.starts_with("if") => self.branch(start, 2),
            _ => {}
        }
    }

    fn switch(&mut self, name: &str, start: usize) {
        let low: Option<i32> = (name == "tableswitch").then(|| self.number());
        assert_eq!(self.word(), "[");
        let cases: Vec<&str> = self.words.by_ref().take_while(|word| *word != "]").collect();
        let count = i32::try_from(cases.len()).unwrap();
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.branch(start, 4);
        if let Some(low) = low {
            self.bytes.extend([low, low + (count - 1)].map(i32::to_be_bytes).concat());
            for target in cases {
                self.jump(target, start, 4);
            }
        } else {
            self.bytes.extend((count / 2).to_be_bytes());
            for case in cases.chunks(2) {
                self.bytes.extend(case[0].parse::<i32>().unwrap().to_be_bytes());
                self.jump(case[1], start, 4);
            }
        }
    }

    /// One call, so that printing does not itself depend on the stack instructions under test.
    fn print(&mut self) {
        let descriptor = match self.word() {
            "A" => "Ljava/lang/Object;",
            primitive => primitive,
        };
        self.bytes.push(opcode("invokestatic"));
        self.bytes.extend(self.pool.member(METHOD, &format!("Out.print:({descriptor})V")).to_be_bytes());
    }

    fn immediates(&mut self, count: usize, width: usize) {
        for _ in 0..count {
            let value: i32 = self.number();
            self.bytes.extend(&value.to_be_bytes()[4 - width..]);
        }
    }

    fn pooled(&mut self, add: impl FnOnce(&mut Pool, &str) -> u16) {
        let word = self.word();
        self.bytes.extend(add(self.pool, word).to_be_bytes());
    }

    fn branch(&mut self, instruction: usize, width: usize) {
        let target = self.word();
        self.jump(target, instruction, width);
    }

    fn jump(&mut self, target: &'a str, instruction: usize, width: usize) {
        self.jumps.push(Jump { target, instruction, at: self.bytes.len(), width });
        self.bytes.resize(self.bytes.len() + width, 0);
    }

    fn word(&mut self) -> &'a str {
        self.words.next().expect("an operand is missing")
    }

    fn number<T: FromStr<Err: Debug>>(&mut self) -> T {
        self.word().parse().unwrap()
    }

    fn address(&self, target: &str) -> u16 {
        let (label, beyond) = target.split_once('+').unwrap_or((target, "0"));
        let address = self.labels.get(label).unwrap_or_else(|| panic!("no label {label}"));
        (address + beyond.parse::<usize>().unwrap()).try_into().unwrap()
    }

    fn finish(mut self) -> Vec<u8> {
        for &Jump { target, instruction, at, width } in &self.jumps {
            let offset = i32::from(self.address(target)) - i32::try_from(instruction).unwrap();
            assert!(width == 4 || i16::try_from(offset).is_ok(), "{target} needs a wide jump");
            self.bytes[at..at + width].copy_from_slice(&offset.to_be_bytes()[4 - width..]);
        }
        let handler = |&(labels, class): &([&str; 3], u16)| {
            let [from, to, handler] = labels.map(|label| self.address(label));
            shorts(&[from, to, handler, class])
        };
        let handlers: Vec<_> = self.handlers.iter().map(handler).collect();
        let length = u32::try_from(self.bytes.len()).unwrap().to_be_bytes().to_vec();
        [shorts(&[MAX_STACK, self.max_locals]), length, self.bytes, table(&handlers), table(&[])].concat()
    }
}

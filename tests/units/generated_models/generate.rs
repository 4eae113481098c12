//! Small random models that always end, with like threads, a heap, sets, locks and both kinds of body.

use fastrand::Rng;

const PRELUDE: &str = "system Generated {
  extension Set for Set {
    typedef type<'a>;
    expdef Set.type<'a> create<'a>('a ...);
    expdef 'a choose<'a>(Set.type<'a>);
    expdef int size<'a>(Set.type<'a>);
    expdef boolean exists<'a>('a -> boolean, Set.type<'a>);
    actiondef add<'a>(Set.type<'a>, 'a);
    actiondef remove<'a>(Set.type<'a>, 'a);
  }
  const Limit { TOP = 2; }
  typealias Small int wrap (0, Limit.TOP);
  enum Colour { RED, GREEN }
  record Node { Small value; Node next; }
  record Leaf extends Node { }
  throwable record Oops { Small code; }
  Small x; Small y; Small[] cells := new Small[2];
  Colour colour; tid child; lock guard := new lock;
  Node shared := new Node;
  Set.type<Node> nodes := Set.create(new Node, new Node);
  fun isSet(Node node) returns boolean = node.value != 0;
  fun twice(int n) returns int = let int m = n + n in n <= 0 ? 0 : m + twice(n - 1) * 0;
  fun isCalm() returns boolean = x + y < 4 || shared.value == 0;
  virtual weigh { Node -> weighNode  Leaf -> weighLeaf }
  function weighNode(Node node) returns int { return node.value; }
  function weighLeaf(Node node) returns int { loc only: do { } return 2; }
  function risk(int n) returns int { Oops oops; if n == 1 do oops := new Oops; oops.code := y; throw oops; end return n + x; }
  thread Child(Node node, int n) { < node.value := node.value + n; > }
";
const LOCALS: &str = "Small a; Small b := 1; Node p; Node q; Oops oops; int i;";

struct Generator {
    random: Rng,
}

pub fn model(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed) };
    let mut text = PRELUDE.to_owned();
    for (number, copies) in [&[2][..], &[3], &[2, 1], &[1, 1]][seed as usize % 4].iter().enumerate() {
        let parameter = generator.pick(&["", "", "int id"]);
        let length = if *copies == 3 { 2 } else { generator.random.usize(2..4) };
        let body =
            if generator.random.bool() { generator.locations(length + 1) } else { generator.statements(length, 2) };
        let first = if parameter.is_empty() { "p := shared;" } else { "p := shared; a := id;" };
        let start = if body.starts_with("loc ") {
            format!("loc start: do {{ {first} }} goto l0;")
        } else {
            format!("atomic {first} end")
        };
        text += &format!("  active [{copies}] thread T{number}({parameter}) {{\n{LOCALS}\n{start}\n{body}}}\n");
    }
    text + "}\n"
}

impl Generator {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.random.usize(..options.len())]
    }

    fn number(&mut self, depth: u32) -> String {
        let leaves = [
            "a",
            "b",
            "a",
            "b",
            "x",
            "y",
            "1",
            "Limit.TOP",
            "p.value",
            "shared.value",
            "cells[a % 2]",
            "Set.size(nodes)",
        ];
        match if depth == 0 { 0 } else { self.random.u8(..9) } {
            0..4 => self.pick(&leaves).to_owned(),
            4 | 5 => format!(
                "({} {} {})",
                self.number(depth - 1),
                self.pick(&["+", "-", "*", "^", "shl"]),
                self.number(depth - 1)
            ),
            6 => format!("({} ? {} : -{})", self.condition(depth - 1), self.number(depth - 1), self.number(0)),
            7 => format!("<{} + (int) 1L>", self.number(depth - 1)),
            _ => "twice(b)".to_owned(),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let probes = [
            "p == shared",
            "q == null",
            "p instanceof Leaf",
            "Set.exists(isSet, nodes)",
            "lockAvailable(guard)",
            "colour == Colour.RED",
            "(child != null && threadTerminated(child))",
            "isSet(Set.choose(nodes))",
        ];
        match self.random.u8(..if depth == 0 { 4 } else { 6 }) {
            0..3 => format!("({} {} {})", self.number(depth), self.pick(&["==", "!=", "<", ">", "<="]), self.number(0)),
            3 => format!("({})", self.pick(&probes)),
            4 => format!("!{}", self.condition(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.pick(&["&&", "||", "=>"]),
                self.condition(depth - 1)
            ),
        }
    }

    fn action(&mut self) -> String {
        let heap = [
            "p := new Node;",
            "p := new Leaf;",
            "p := Set.choose(nodes);",
            "p := Set.choose(nodes);",
            "Set.add(nodes, p);",
            "shared := p;",
            "q := p;",
            "p.next := q;",
            "q := p.next;",
            "p := q == null ? shared : q;",
            "Set.remove(nodes, q);",
            "colour := Colour.GREEN;",
            "child := start Child(p, 1);",
        ];
        match self.random.u8(..40) {
            0..22 => format!(
                "{} := {};",
                self.pick(&["a", "b", "x", "y", "x", "y", "p.value", "cells[b % 2]"]),
                self.number(1)
            ),
            22..38 => self.pick(&heap).to_owned(),
            38 => format!("assume {};", self.condition(0)),
            _ => format!("assert {} || {};", self.condition(0), self.condition(0)),
        }
    }

    fn locations(&mut self, count: usize) -> String {
        let mut text = String::new();
        for number in 0..count {
            text += &format!("loc l{number}:{}\n", self.pick(&["", "", "", " live {a, p}"]));
            let test = self.condition(0);
            let guards = match self.random.u8(..12) {
                0..3 => vec![format!("when {test} "), format!("when !{test} ")],
                3 => vec![String::new(), format!("when {test} ")],
                _ => vec![String::new()],
            };
            for guard in guards {
                let target = self.random.usize(number + 1..=number + 2);
                let jump = if target < count { format!("goto l{target}") } else { "return".to_owned() };
                let work = match self.random.u8(..10) {
                    0 => format!("{} := invoke virtual weigh(p)", self.pick(&["a", "x"])),
                    1 => "b := invoke risk(a)".to_owned(),
                    2 => "do independent { a := a + b; }".to_owned(),
                    3 => format!("do invisible {{ {} }}", self.action()),
                    4 => format!("do {{ {} {} }}", self.action(), self.action()),
                    _ => format!("do {{ {} }}", self.action()),
                };
                text += &format!("  {guard}{work} {jump};\n");
            }
        }
        let all: Vec<String> = (0..count).map(|number| format!("l{number}")).collect();
        text + &format!(
            "loc caught: do {{ y := oops.code + b; }} return;\ncatch Oops oops at {} goto caught;\n",
            all.join(", ")
        )
    }

    fn statements(&mut self, count: usize, depth: u32) -> String {
        (0..count).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let inner = |generator: &mut Generator| generator.statements(1, depth - 1);
        match self.random.u8(..if depth == 0 { 8 } else { 19 }) {
            0..5 => self.action(),
            5..8 => format!("< {} >", self.action()),
            8 | 9 => format!("atomic {} {} end", inner(self), inner(self)),
            10 | 11 => format!("if {} do {} else do {} end", self.condition(1), inner(self), inner(self)),
            12 => format!("while i < 2 do i := i + 1; {} end", inner(self)),
            13 => format!(
                "choose when {} do {} when {} do skip; else do {} end",
                self.condition(0),
                inner(self),
                self.condition(0),
                inner(self)
            ),
            14 => format!("lock(guard); {} unlock(guard);", inner(self)),
            15 => format!("try a := risk(b); {} catch (Oops oops) b := oops.code; end", self.action()),
            16 => "x := virtual weigh(p);".to_owned(),
            17 => "lock(guard); if y == 0 do y := 1; wait(guard); unwait(guard); end notify(guard); unlock(guard);"
                .to_owned(),
            _ => format!("if {} do exit; end", self.condition(0)),
        }
    }
}

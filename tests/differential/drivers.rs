//! Delta execution must agree with plain breadth-first search on random single-threaded drivers.

use std::fmt::Write;

use bogorvm::{Options, Program, Search};
use fastrand::Rng;
use serde_json::Value;

use crate::differential::{javac, setting};

/// Rules by their letter. `$x` stands for any of the rules for `x`; the first two of each do not recur.
const GRAMMAR: [(char, &[&str]); 4] = [
    (
        'i',
        &[
            "v",
            "total",
            "$n.value",
            "(+$n.small)",
            "(int) ($n.wide >>> 31)",
            "(int) ($n.real * 3)",
            "cells[$i & 3]",
            "(+bytes[$i & 3])",
            "($i + $i)",
            "($i * 31 - $i)",
            "($i << $i)",
            "($i % 3)",
            "($b ? $i : $i)",
            "$n.weight($i)",
            "length($n, 3)",
            "Math.max($i, $i)",
            "list.size()",
            "(\"\" + $i).length()",
            "switch ($i) { case 0 -> 7; case 1, 2 -> $i; case 1000 -> 3; default -> 1; }",
        ],
    ),
    ('b', &["v == 1", "total > v", "$i < $i", "$n == $n", "$n.next == null", "$n instanceof Heavy", "($b && $b)"]),
    ('n', &["first", "last", "after($n)", "nodes[$i & 1]", "new Node($i)", "new Heavy($i)", "($b ? $n : $n)"]),
    (
        's',
        &[
            "total = $i;",
            "first = $n;",
            "last = $n;",
            "$n.next = $n;",
            "$n.next = null;",
            "$n.value = $i;",
            "$n.small = (short) ($i * 9000);",
            "$n.wide += (long) $i << 31;",
            "$n.real = $i / 2.0;",
            "cells[$i & 3] = $i;",
            "bytes[$i & 3] += $i * 100;",
            "nodes[$i & 1] = $n;",
            "cells = cells.clone();",
            "cells = new int[4 + ($i & 1)];",
            "System.arraycopy(cells, 0, cells, 1, 3);",
            "list.add($i);",
            "if (!list.isEmpty()) total += list.remove(0);",
            "if ($b) { $s } else { $s }",
            "for (int k# = $i & 3; k# > 0; k#--) { $s }",
            "synchronized ($n) { $s }",
            "try { total = $n.next.value; } catch (NullPointerException e#) { $s }",
            "try { total = cells[$i] / $i; } catch (RuntimeException e#) { $s }",
            "try { last = (Heavy) $n; } catch (ClassCastException e#) { $s }",
            "if (Verify.chooseBoolean()) { $s }",
            "Verify.assume($b || v == 0);",
            "assert $i != 5 || $b;",
        ],
    ),
];

const TEMPLATE: &str = r#"import bogorvm.Verify;
import java.util.*;

public class NAME {
    static class Node {
        int value; short small; long wide; double real; Node next;
        Node(int value) { this.value = value; }
        int weight(int by) { return value + by; }
    }
    static class Heavy extends Node {
        Heavy(int value) { super(value); }
        int weight(int by) { return value++ * by; }
    }
    static int total;
    static Node first = new Node(0), last = new Heavy(1);
    static Node[] nodes = {first, last};
    static int[] cells = new int[4];
    static byte[] bytes = new byte[4];
    static List<Integer> list = new ArrayList<>();

    static Node after(Node node) { return node.next == null ? node : node.next; }
    static int length(Node node, int most) { return node == null || most == 0 ? 0 : 1 + length(node.next, most - 1); }
    static void apply(int operation, int v) {
        switch (operation) {
CASES        }
    }
    public static void main(String[] args) {
        for (int done = 0; done < 3; done++) {
            int move = Verify.choose(0, 8);
            apply(move / 3, move % 3);
            PRUNE
        }
        REPORT
    }
}
"#;

fn expand(rng: &mut Rng, letter: char, depth: u32) -> String {
    let rules = GRAMMAR.iter().find(|(name, _)| *name == letter).unwrap().1;
    let rule = rules[rng.usize(..if depth >= 3 { 2 } else { rules.len() })].replace('#', &depth.to_string());
    let mut parts = rule.split('$');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        text += &expand(rng, part.chars().next().unwrap(), depth + 1);
        text += &part[1..];
    }
    text
}

fn generate(seed: u64) -> (String, String) {
    let (mut rng, mut cases, class) = (Rng::with_seed(seed), String::new(), format!("D{seed}"));
    for operation in 0..3 {
        let body: Vec<String> = (0..rng.usize(1..=3)).map(|_| expand(&mut rng, 's', 0)).collect();
        writeln!(cases, "            case {operation} -> {{ {} }}", body.join(" ")).unwrap();
    }
    let prune = if seed.is_multiple_of(4) { "Verify.stopIfVisited(new Object[] {first, last, cells});" } else { "" };
    let report = r#"System.out.println(total + " " + first.value + " " + last.wide + " " + cells[1] + bytes[0]);"#;
    let source = TEMPLATE.replace("NAME", &class).replace("CASES", &cases).replace("PRUNE", prune);
    (class, source.replace("REPORT", if seed.is_multiple_of(3) { report } else { "" }))
}

fn search(program: &Program, class: &str, delta: bool) -> Value {
    let mut options = Options::default();
    (options.main, options.search, options.delta, options.outcomes) = (Some(class.into()), Search::Bfs, delta, true);
    let mut report = serde_json::to_value(program.check(&options).unwrap()).unwrap();
    report["stats"]["seconds"].take();
    report
}

#[test]
fn delta_and_plain_search_give_the_same_report() {
    let first = setting("BOGORVM_FIRST_SEED", 0);
    let drivers: Vec<_> = (first..first + setting("BOGORVM_PROGRAMS", 300) / 3 + 1).map(generate).collect();
    for batch in drivers.chunks(crate::differential::BATCH) {
        let classes = javac::compile(batch.iter().map(|(class, source)| (&**class, &**source)));
        let inputs = bogorvm::Inputs { paths: vec![classes.path().to_owned()], ..Default::default() };
        let program = Program::open(&inputs).unwrap();
        for (class, source) in batch {
            let plain = search(&program, class, false);
            assert!(plain["verdict"] == "verified" || plain["verdict"] == "violation", "{plain}\n{source}");
            assert_eq!(search(&program, class, true), plain, "\n{source}");
        }
    }
}

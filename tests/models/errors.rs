//! Models that are not well formed.

use crate::models::{Model, SET};

fn errors(model: &Model) -> String {
    let done = model.run("check Test.bir");
    assert_eq!((done.code, &*done.stdout), (Some(2), ""), "{}", done.stderr);
    done.stderr
}

#[test]
fn several_syntax_errors_are_shown_at_once() {
    insta::assert_snapshot!(errors(&Model::of(
        "
  int count := 0
  record Box { int; }
  active thread Low() {
    loc a: when count < do { } goto b;
    loc b: do { count = 1; } goto a;
  }
  active thread High() {
    count := \"unclosed;
    while count < 3 do count := count # 1; end
  }
"
    )));
}

#[test]
fn several_type_errors_are_shown_at_once() {
    insta::assert_snapshot!(errors(&Model::of(
        "
  enum Colour { RED, GREEN }
  record Box { int count; }
  Box box := new Colour;
  fun isFull(Box it) returns boolean = it.cuont > 3;
  active thread Worker() {
\tint box;
\tloc first: when isFull() do { box := Colour.RED; } goto frist;
  }
"
    )));
}

#[test]
fn each_kind_of_error_names_its_cause() {
    let in_thread =
        |body: &str| format!("{SET} int x; record R {{ }} function f() {{ skip; }} active thread T() {{ {body} }}");
    for (declarations, cause) in [
        (String::new(), "no active thread"),
        ("int x; enum x { A }".into(), "`x` is defined more than once"),
        ("const C { A = C.B; B = C.A; }".into(), "defined in terms of itself"),
        ("typealias A B[]; typealias B A;".into(), "defined in terms of itself"),
        ("record A extends B { } record B extends A { }".into(), "its own ancestor"),
        ("record A { int f; } record B { int f; } record C extends A, B { }".into(), "also inherits a field `f`"),
        ("top record A { } top record B { }".into(), "only one record can be `top`"),
        ("int (3, 1) x;".into(), "this range is empty"),
        ("int x; int (0, x) y;".into(), "expected a constant"),
        ("active [-1] thread T() { skip; }".into(), "from 0 to 2000 active threads"),
        ("active thread T(string s) { skip; }".into(), "one `int`"),
        ("function f() returns int { if true do return 1; end }".into(), "without returning a value"),
        ("record A { } record B extends A { } function f(A a) { skip; } virtual v { A -> f }".into(), "no row for `B`"),
        ("enum E { A, B } function f() { skip; } virtual v on E { A -> f }".into(), "no row for `B`"),
        ("record A { } function f(int a) { skip; } virtual v { A -> f }".into(), "has to take `A`"),
        ("extension X for my.Stack { }".into(), "no extension is called `Stack`"),
        ("extension S for Set { actiondef clear(); }".into(), "`Set` has no member `clear`"),
        (
            "extension S for Set { typedef type<'a>; expdef int isEmpty<'a>(S.type<'a>); }".into(),
            "has this as `expdef boolean isEmpty",
        ),
        ("extension S for Set { ptypedef type<'a>; }".into(), "has this as `typedef type<'a>;`"),
        (in_thread("x := 1L;"), "expected `int`, found `long`"),
        (in_thread("x := true + 1;"), "`+` does not take `boolean` and `int`"),
        (in_thread("throw new R;"), "expected a throwable record"),
        (in_thread("lock(x);"), "expected a lock"),
        (in_thread("x := f();"), "`f` returns nothing"),
        (in_thread("< x := f(); >"), "takes steps of its own"),
        (in_thread("start f();"), "expected a thread, but `f` is a function"),
        (in_thread("return 1;"), "nothing can be returned"),
        (in_thread("int (0, 1) b := 2; skip;"), "outside `int (0, 1)`"),
        (in_thread("assert Set.isEmpty(Set.create());"), "cannot infer 'a"),
        (in_thread("Set.add(Set.create(1), true);"), "expected `int`, found `boolean`"),
        (in_thread("Set.isEmpty(Set.create(1));"), "its value has to be used"),
        (in_thread("x := Set.size(Set.create(1));"), "declares no operation `size`"),
        (in_thread(&format!("x := {}1{};", "(".repeat(300), ")".repeat(300))), "nested more than 200 deep"),
        (in_thread(&format!("x := 1{};", "+x".repeat(100_000))), "chains 1000 operators"),
    ] {
        let shown = errors(&Model::of(&declarations));
        assert!(shown.contains(cause) && shown.contains("--> Test.bir:1:"), "wanted {cause}:\n{shown}");
    }
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let text = "// caf\u{e9}\nsystem Test {\n  int x;\n  active thread T() {\n    assert x == 1;\n  }\n}\n";
    let clean = Model::saved_as(text.as_bytes()).run("check Test.bir").stdout;
    assert!(clean.contains("Test.bir:5"), "{clean}");
    for bytes in [
        format!("\u{FEFF}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        text.trim_end().replace('\n', "\r").into_bytes(),
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|latin| latin as u8).collect(),
    ] {
        assert_eq!(Model::saved_as(&bytes).run("check Test.bir").stdout, clean);
    }
}

#[test]
fn no_damage_to_a_model_makes_the_checker_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let options = crate::models::options(|it| (it.max_states, it.search) = (Some(20), bogorvm::Search::Bfs));
    for sample in ["Pool", "PoolFixedArray", "Philosophers", "Steering"] {
        let text = std::fs::read_to_string(format!("{}/models/{sample}.bir", crate::support::ROOT)).unwrap();
        let words: Vec<&str> =
            text[text.find("\nsystem").unwrap()..].split_inclusive([' ', '(', '.', ';', ')', ',']).collect();
        let is_refused = |_: &usize| {
            let (mut damaged, at) = (words.clone(), random.usize(..words.len()));
            let alike: Vec<&str> =
                words.iter().copied().filter(|word| word.chars().last() == words[at].chars().last()).collect();
            damaged[at] = if random.u8(..4) == 0 { "" } else { alike[random.usize(..alike.len())] };
            bogorvm::model::Checker::default()
                .check(&Model::saved_as(damaged.concat().as_bytes()).path(), &options)
                .is_err()
        };
        assert!((0..400).filter(is_refused).count() > 100);
    }
}

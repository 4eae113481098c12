//! What each part of the language does.

use crate::models::{SET, behaviour};

const DEADLOCK: &str = "deadlock (an invalid end state): 1 thread waits for ever";

/// Of the global `r` of this type, once the expression is stored in it.
fn value(ty: &str, expression: &str) -> String {
    let text = behaviour(&format!("transient int one := 1; {ty} r; active thread T() {{ r := {expression}; }}"));
    text.strip_prefix("r = ").unwrap_or(&text).to_owned()
}

#[test]
fn arithmetic_is_javas_whether_or_not_it_is_constant() {
    for (ty, expression, wanted) in [
        ("int", "2147483647 + ONE", "-2147483648"),
        ("int", "-2147483648 / -ONE", "-2147483648"),
        ("int", "-7 % (ONE + 1) + -7 / (ONE + 1)", "-4"),
        ("int", "(ONE shl 33) + (-ONE ushr 28) + (-16 shr ONE)", "9"),
        ("int", "0x1F & 017 | 'a' ^ ONE", "111"),
        ("long", "2147483647L + ONE", "2147483648"),
        ("long", "ONE shl 32L", "1"),
        ("long", "-ONE ushr 1", "2147483647"),
        ("int", "(int) (3e10 * ONE) + (int) (NaNd * ONE) + (int) (4294967296L * ONE)", "2147483647"),
        ("float", "0.1f + 0.2f * ONE", "0.3"),
        ("double", "0.1 + 0.2 * ONE", "0.30000000000000004"),
        ("double", "0x1.8p1 * ONE + 0x.4P+2 - 0xAp-1d", "-1.0"),
        ("float", "0x1.fffffffp0f * ONE", "2.0"),
        ("double", "ONE / -(0.0 * ONE)", "-inf"),
        ("float", "16777217 * ONE", "16777216.0"),
        ("boolean", "NaNf * ONE != NaNf && !(NaNf >= ONE)", "true"),
        ("boolean", "ONE == 0 => 1 / 0 == 0", "true"),
        ("boolean", "true ^ ONE > 0 | false", "false"),
        ("double", "ONE == 1 ? 1 : 2.5", "1.0"),
        ("int", "let int a = ONE + 1, int b = a * a in a + b", "6"),
        ("int wrap (-2, 1)", "ONE + 6", "-1"),
        ("long wrap (0, 9)", "-ONE", "9"),
        ("int (1, 5)", "ONE + 5", "range overflow: 6 is outside (1, 5)"),
        ("string", "ONE == 1 ? \"a\\tb\" : null", "\"a\\tb\""),
    ] {
        assert_eq!(["1", "one"].map(|one| value(ty, &expression.replace("ONE", one))), [wanted; 2], "{expression}");
    }
}

#[test]
fn errors_at_run_time_are_violations() {
    let run = |body: &str| {
        behaviour(&format!(
            "record A {{ int f; }} record B extends A {{ }} throwable record E {{ }} active thread T() {{ A a; int[] v; lock l; int z; {body} }}"
        ))
    };
    assert_eq!(run("z := 1 / z;"), "division by zero in `z := 1 / z`");
    assert_eq!(run("z := a.f;"), "null dereference in `a.f`");
    assert_eq!(run("v := new int[2]; v[-1] := 0;"), "bad index: -1 is outside an array of length 2");
    assert_eq!(run("v := new int[z - 1];"), "bad length: an array cannot have -1 elements");
    assert_eq!(run("a := (B) new A;"), "bad cast: found `A` where `B` is wanted");
    assert_eq!(run("throw new E;"), "nothing catches a thrown E");
    assert_eq!(run("l := new lock; unlock(l);"), "misuse of a lock: the thread does not hold it");
    assert_eq!(run("l := new lock; unwait(l);"), "misuse of a lock: the thread does not wait on it");
    assert_eq!(run("choose when a.f == 0 do skip; end"), "null dereference in `a.f == 0`");
    assert_eq!(run("assert z > 0;"), "assertion failed: z > 0");
    assert_eq!(run("assume z > 0; assert false;"), "");
}

#[test]
fn unset_variables_have_defaults() {
    let model = "enum E { A, B } record R { int (3, 5) f; } E e; int (-9, -4) low; tid t; int (1, 2)[][] grid := new int (1, 2)[2][1]; int f;
        active thread T() { f := (new R).f; }";
    assert_eq!(behaviour(model), "e = A, low = -4, t = null, grid = [[1], [1]], f = 3");
}

#[test]
fn threads_interleave_between_accesses_unless_told_not_to() {
    let twice = |body: &str| {
        behaviour(&format!("int x; function add() {{ x := x + 1; }} active [2] thread T() {{ int t; {body} }}"))
    };
    assert_eq!(twice("x := x + 1;"), "x = 1 | x = 2");
    assert_eq!(twice("x := <x + 1>;"), "x = 1 | x = 2");
    assert_eq!(twice("add();"), "x = 1 | x = 2");
    assert_eq!(twice("atomic t := x; end atomic x := t + 1; end"), "x = 1 | x = 2");
    assert_eq!(twice("while t < 2 do atomic t := t + 1; x := x * 3 + t; end end"), "x = 44 | x = 50");
    assert_eq!(twice("loc a: do { t := x; } goto b; loc b: do { x := t + 1; } return;"), "x = 1 | x = 2");
    for atomic in [
        "< x := x + 1; >",
        "< x := x + 1 >;",
        "atomic x := x + 1; end",
        "atomic add(); end",
        "atomic while t < 20000 do t := t + 1; x := x + (t == 1 ? 7 : t == 20000 ? -x / 7 * 6 : 0); end end",
        "loc a: do invisible { t := x; } goto b; loc b: do { x := t + 1; } return;",
    ] {
        assert_eq!(twice(atomic), "x = 2", "{atomic}");
    }
}

#[test]
fn two_reads_in_one_expression_can_differ() {
    let model = |test: &str| {
        behaviour(&format!("int x; active thread W() {{ x := 1; }} active thread R() {{ assert {test}; }}"))
    };
    assert_eq!(model("x == x"), "assertion failed: x == x");
    assert_eq!(model("<x == x>"), "x = 1");
}

#[test]
fn others_move_while_an_atomic_block_is_blocked() {
    let model = "int x; active thread A() { atomic x := 1; choose when x == 2 do x := 3; end end }
        active thread B() { choose when x == 1 do x := 2; end }";
    assert_eq!(behaviour(model), "x = 3");
}

#[test]
fn choose_takes_any_enabled_option_and_else_only_without_one() {
    let model = |options: &str| behaviour(&format!("int x; active thread T() {{ choose {options} end }}"));
    assert_eq!(model("when x == 0 do x := 1; do x := 2; when x > 0 do x := 3; else do x := 4;"), "x = 1 | x = 2");
    assert_eq!(model("when x > 0 do x := 3; else do x := 4;"), "x = 4");
    assert_eq!(model("when x > 0 do x := 3;"), DEADLOCK);
}

#[test]
fn records_inherit_from_several_parents_and_tables_dispatch() {
    let model = "top record Any { int tag; } record Left { int l; } record Right { int r; } record Both extends Left, Right { int b; }
        enum Way { UP, DOWN } int sum; boolean tests;
        virtual size { Right -> ofRight Both -> ofBoth }
        virtual step on Way { UP -> up DOWN -> down }
        function ofRight(Right it) returns int { return it.r; }
        function ofBoth(Both it) returns int { return it.tag + it.l + it.r + it.b; }
        function up(int n) { sum := sum * n; }
        function down(int n) { sum := sum - n; }
        active thread T() {
          Both both; Right right; Any any; int[] array;
          both := new Both; both.tag := 1; both.l := 20; right := both; right.r := 300; both.b := 4000;
          sum := virtual size(right);
          virtual step(Way.UP, 10);
          array := new int[1]; any := array; any.tag := 5; array[0] := 2;
          virtual step(Way.DOWN, array.tag + ((int[]) any)[0]);
          tests := right instanceof Left && right kindof Both && !(right kindof Right) && !(any instanceof Left);
        }";
    assert_eq!(behaviour(model), "sum = 43203, tests = true");
}

#[test]
fn a_throw_goes_to_the_first_handler_that_fits() {
    let model = |body: &str| {
        behaviour(&format!(
            "throwable record E {{ int n; }} record F extends E {{ }} throwable record G {{ }} int x;
            function deep(int n) returns int {{ F f; if n > 0 do return deep(n - 1) + 1; end f := new F; f.n := 7; throw f; }}
            active thread T() {{ E e; G g; {body} }}"
        ))
    };
    assert_eq!(
        model("try try x := deep(3); catch (G g) x := 1; end catch (E e) x := e.n; catch (F e) x := 2; end"),
        "x = 7"
    );
    assert_eq!(
        model("try throw new G; catch (G g) x := deep(0); catch (E e) x := 1; end"),
        "nothing catches a thrown F"
    );
    let low = "loc a: x := invoke deep(2) return; loc b: do { x := e.n; } return; catch G g at a return; catch E e at b, a goto b;";
    assert_eq!(model(low), "x = 7");
}

#[test]
fn live_resets_the_other_locals() {
    let model = |live: &str| {
        behaviour(&format!(
            "int x; active thread T() {{ int a := 1; int b := 2; loc l: {live} do {{ }} goto m; loc m: do {{ x := 10 * a + b; }} return; }}"
        ))
    };
    assert_eq!([model(""), model("live {b}"), model("live {}")], ["x = 12", "x = 2", "x = 0"]);
}

#[test]
fn locks_are_reentrant_and_notify_wakes_any_one_waiter() {
    let model = |wake: &str| {
        behaviour(&format!(
            "record Box {{ }} transient Box box := new Box; Box same := box; int waiting; int first := -1;
            active [2] thread Waiter(int id) {{
              lock(box); lock(box); waiting := waiting + 1; wait(box); assert !hasLock(box); unwait(box);
              if first < 0 do first := id; end unlock(box); assert hasLock(box) && !wasNotified(box); unlock(box);
            }}
            active thread Waker() {{ choose when waiting == 2 && lockAvailable(box) do lock(box); {wake} unlock(box); end }}"
        ))
    };
    assert_eq!(model("notifyAll(box);"), "same = Box#1, waiting = 2, first = 0 | same = Box#1, waiting = 2, first = 1");
    assert_eq!(model("notify(box); notify(box);"), model("notifyAll(box);"));
    assert_eq!(model("notify(box);"), DEADLOCK);
}

#[test]
fn a_step_is_enabled_only_if_it_gets_all_its_locks() {
    let model = "lock a := new lock; lock b := new lock; active [2] thread T(int i) {
        loc take: do { lock(i == 0 ? a : b); lock(i == 0 ? b : a); } goto give; loc give: do { unlock(a); unlock(b); } return; }";
    assert_eq!(behaviour(model), "a = lock#1, b = lock#2");
}

#[test]
fn threads_start_end_and_can_be_awaited() {
    let model = "int x; function stop() { exit; } thread Child(int n) { x := n; stop(); x := 0; }
        main thread T() { tid t; t := start Child(4); choose when threadTerminated(t) do x := x + 1; end }";
    assert_eq!(behaviour(model), "x = 5");
    let early = "boolean flag; thread Child() { flag := true; skip; }
        active thread T() { tid t; t := start Child(); assert <flag => threadTerminated(t)>; }";
    assert_eq!(behaviour(early), "assertion failed: <flag => threadTerminated(t)>");
}

#[test]
fn a_dropped_path_does_not_hide_the_state_before_it() {
    let model = "int x; active thread A() { x := 1; assume false; } active thread B() { assert <x == 0>; }";
    assert_eq!(behaviour(model), "assertion failed: <x == 0>");
}

#[test]
fn funs_recurse_and_sets_infer_their_types() {
    let model = format!(
        "{SET} record A {{ }} record B extends A {{ }} record C extends A {{ }} int x; boolean all;
        fun factorial(int n) returns int = n == 0 ? 1 : n * factorial(n - 1);
        fun isB(A a) returns boolean = a instanceof B;
        active thread T() {{
          Set.type<Set.type<long>> nested;
          nested := Set.create(Set.create(1, 1));
          Set.add(nested, Set.create());
          x := factorial(Set.choose(Set.create(3, 4, 3)));
          all := Set.forAll(isB, Set.create(new B, new C)) || Set.isEmpty(Set.choose(nested));
        }}"
    );
    assert_eq!(behaviour(&model), "x = 24, all = false | x = 24, all = true | x = 6, all = false | x = 6, all = true");
}

#[test]
fn a_guard_holds_if_some_choice_makes_it_hold() {
    let model = |wanted: &str| {
        behaviour(&format!(
            "{SET} int x; active thread T() {{ choose when Set.choose(Set.create(1, 2)) == {wanted} do x := 1; end }}"
        ))
    };
    assert_eq!([model("2"), model("3")], ["x = 1", DEADLOCK]);
}

#[test]
fn many_choices_in_one_atomic_block_are_all_tried() {
    let model = "int x; active thread T() { int i; atomic while i < 18 do choose do x := 2 * x; do x := 2 * x + 1; end i := i + 1; end
        assert x != 174762; x := 0; end }";
    assert_eq!(behaviour(model), "assertion failed: x != 174762");
}

#[test]
fn what_never_ends_meets_a_limit() {
    let deep = "functions nest more than 2000 calls deep, or funs more than 60,000 operators";
    assert_eq!(behaviour("fun f(int n) returns int = 1 + f(n); active thread T() { assert f(0) > 0; }"), deep);
    assert_eq!(behaviour("function f() { f(); skip; } active thread T() { f(); }"), deep);
    assert!(
        behaviour("long[][] a; active thread T() { a := new long[2000000000][2000000000]; }").contains("heap outgrew")
    );
    let starter =
        "thread C() { choose when false do skip; end } active thread T() { atomic while true do start C(); end end }";
    assert_eq!(behaviour(starter), "the program has more than 2000 live threads");
}

#[test]
fn let_does_not_make_reads_atomic() {
    let model = |test: &str| {
        behaviour(&format!("int x; active thread W() {{ x := 1; }} active thread R() {{ assert {test}; }}"))
    };
    assert!(model("let int a = x, int b = x in a == b").starts_with("assertion failed"));
    assert_eq!([model("let int a = x in a == a"), model("<let int a = x in a - x>==0")], ["x = 1"; 2]);
}

#[test]
fn a_waiter_that_ends_can_take_a_notify_with_it() {
    let model = "lock l := new lock; int n;
        active thread A() { loc a: do { lock(l); n := n + 1; wait(l); } goto b; loc b: do { } return; }
        active thread B() { loc a: do { lock(l); n := n + 1; wait(l); } goto b; loc b: do { unwait(l); unlock(l); } return; }
        active thread C() { loc a: when n == 2 do { lock(l); notify(l); unlock(l); } return; }";
    assert_eq!(behaviour(model), DEADLOCK);
}

#[test]
fn an_independent_return_does_not_cover_the_callers_store() {
    let model = "int g; int inside; function one() returns int { loc a: do independent { } return 1; }
        active [2] thread T() { loc a: when g == 0 g := invoke one() goto b;
          loc b: do { inside := inside + 1; assert inside == 1; } goto c; loc c: do { inside := 0; g := 0; } return; }";
    assert_eq!(behaviour(model), "assertion failed: inside == 1");
}

#[test]
fn else_is_taken_if_some_choice_fails_every_guard() {
    let model = |test: &str| {
        behaviour(&format!(
            "{SET} int x; active thread T() {{ choose when Set.choose(Set.create(1, 2)) {test} do x := 1; else do x := 2; end }}"
        ))
    };
    assert_eq!([model("== 1"), model("> 0")], ["x = 1 | x = 2", "x = 1"]);
}

#[test]
fn rarer_spellings_are_read() {
    let model = "typealias Small int wrap (0, 3); const C { X = (Small) -3; } int x;
        function f() returns int { return 0b110; skip; }
        active thread T() { x := let Small a = (C.X) Small b = a in 10 * b + f(); }";
    assert_eq!(behaviour(model), "x = 16");
}

#[test]
fn a_target_may_start_with_an_atomic_expression() {
    for body in ["<g>.f := 1;", "< <g>.f := 1; >", "loc a: do { <g>.f := 1; } goto b; loc b: do { } return;"] {
        let model = format!(
            "record R {{ int f; }} transient R g; int r;
             function set() {{ {body} }} active thread T() {{ g := new R; set(); r := g.f; }}"
        );
        assert_eq!(behaviour(&model), "r = 1", "{body}");
    }
}

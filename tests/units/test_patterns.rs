use bogorvm_junit::pattern::*;

#[test]
fn takes_the_usual_spellings() {
    let classes = ["a/b/FooTest".to_owned(), "a/b/FooTest$In".to_owned()];
    let matches = |text: &str| Pattern::new(text).matches(&classes, "adds");
    let names = ["a.b.FooTest", "FooTest", "a/b/FooTest.class", "FooTest$In#adds()", "a.b.FooTest.In#a*", "#adds"];
    for text in names.into_iter().chain(["*Test", "a.*", "**/Foo*.java", "a/**/FooTest"]) {
        assert!(matches(text) && Pattern::new(text).may_reach(&classes[0]), "{text}");
    }
    for text in ["Foo", "b.FooTest", "FooTest#adds", "FooTest.In#add", "c.*"] {
        assert!(!matches(text), "{text}");
    }
}

use bogorvm_frontend::classpath::sources::*;

use super::fixtures::Tree;

const SOURCE: &str = "package p.q;\n  class A {}\n";

trait Lines {
    fn line(&self, class: &str, file: &str, line: u32) -> Option<String>;
}

impl Lines for Sources {
    fn line(&self, class: &str, file: &str, line: u32) -> Option<String> {
        self.file(class, file)?.line(line)
    }
}

fn second_line(sources: &Sources) -> Option<String> {
    sources.line("p/q/A$1", "A.java", 2)
}

#[test]
fn finds_sources_around_the_inputs() {
    for (input, source) in [
        ("A.java", "A.java"),
        ("app.jar", "A.java"),
        ("app.jar", "p/q/A.java"),
        ("out/p/q/A.class", "out/p/q/A.java"),
        ("target/app.jar", "src/main/java/p/q/A.java"),
        ("target/test-classes/p/q/A.class", "src/test/java/p/q/A.java"),
        ("build/libs/app.jar", "src/main/kotlin/q/A.java"),
        ("bin/p/q/A.class", "src/p/q/A.java"),
    ] {
        let tree = Tree::new();
        let sources = Sources::new(&[], &[tree.file(input, "")]);
        tree.file(source, SOURCE);
        assert_eq!(second_line(&sources).as_deref(), Some("  class A {}"), "{source} from {input}");
    }
}

#[test]
fn finds_the_sources_of_another_module() {
    let tree = Tree::new();
    let jar = tree.jar("other/build/libs/other.jar", &[]).display().to_string();
    tree.file("other/src/main/java/p/q/A.java", SOURCE);
    assert_eq!(second_line(&Sources::new(&[], &[]).with_class_path(&[jar])).as_deref(), Some("  class A {}"));
}

#[test]
fn finds_sources_in_jars() {
    let tree = Tree::new();
    let jar = tree.jar("lib/app-1.0-sources.jar", &[("p/q/A.java", SOURCE.as_bytes())]);
    let beside = Sources::new(&[], &[tree.jar("lib/app-1.0.jar", &[])]);
    let jars = [jar];
    for sources in [beside, Sources::new(&jars, &[]), Sources::new(&[], &jars)] {
        assert_eq!(second_line(&sources).as_deref(), Some("  class A {}"));
    }
}

#[test]
fn does_not_quote_a_namesake_from_another_package() {
    let tree = Tree::new();
    let sources = Sources::new(&[], &[tree.file("one/A.java", "\nclass A {}"), tree.file("two/A.java", SOURCE)]);
    assert_eq!(second_line(&sources).as_deref(), Some("  class A {}"));
    assert_eq!(sources.line("A", "A.java", 2).as_deref(), Some("class A {}"));
    assert_eq!(sources.line("other/A", "A.java", 2), None);
}

#[test]
fn reads_any_line_ending_and_encoding() {
    let utf16: Vec<u8> = "\u{FEFF}package p.q;\r\nx\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts: [&[u8]; 4] =
        [b"\xEF\xBB\xBFpackage p.q;\r\nx", b"package p.q;\rx \r", b"package p.q; //\xE9\nx", &utf16];
    for text in texts {
        let tree = Tree::new();
        let sources = Sources::new(&[], &[tree.file("A.java", text)]);
        assert_eq!(second_line(&sources).as_deref(), Some("x"), "{text:?}");
        assert_eq!([0, 3].map(|line| sources.line("p/q/A", "A.java", line)), [None, None]);
    }
}

#[test]
fn a_class_file_cannot_point_at_other_files() {
    let tree = Tree::new();
    let outside = tree.file("Outside.java", "outside");
    tree.file("root/notes.txt", "not a source");
    let sources = Sources::new(&[tree.path("root")], &[]);
    for file in ["../Outside.java", outside.to_str().unwrap(), "notes.txt", "..", ""] {
        assert_eq!(sources.line("A", file, 1), None, "{file}");
    }
    for class in ["../A", tree.path("A").to_str().unwrap()] {
        assert_eq!(sources.line(class, "Outside.java", 1), None, "{class}");
    }
}

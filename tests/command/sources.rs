//! Java sources as inputs, laid out as people have them.

use std::fs;
use std::path::Path;

use crate::command::bogorvm;
use crate::support::Finished;

const MAIN: &str = "package shop;
public class Main {
    public static void main(String[] args) throws Exception {
        shop.stock.Shelf shelf = new shop.stock.Shelf();
        assert Main.class.getResource(\"prices.txt\") != null == (args.length > 0);
        Thread other = new Thread(shelf::add);
        other.start();
        shelf.add();
        other.join();
        assert shelf.items == 2 : \"one is lost\";
    }
}";

const SHELF: &str = "package shop.stock;
public class Shelf {
    public int items;
    public void add() { items++; }
}";

/// A module's sources, with a resource, and with the broken copy that an editor has left.
fn tree() -> tempfile::TempDir {
    let root = tempfile::Builder::new().prefix("my sources").tempdir().unwrap();
    for (name, text) in [
        ("module-info.java", "module shop { requires absent.elsewhere; }"),
        ("shop/Main.java", MAIN),
        ("shop/prices.txt", "1"),
        ("shop/stock/Shelf.java", &SHELF.replace('\n', "\r\n")),
        (".history/shop/Main.java", "class Main {"),
    ] {
        let file = root.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    root
}

fn check(input: &Path, flags: &[&str]) -> Finished {
    bogorvm(["check", input.to_str().unwrap()].iter().chain(flags))
}

fn assert_finds_the_bug(done: &Finished) {
    assert_eq!(done.code, Some(1), "{}{}", done.stdout, done.stderr);
    assert!(done.stdout.contains("one is lost") && done.stdout.contains("{ items++; }"), "{}", done.stdout);
}

#[test]
fn a_folder_of_sources_is_compiled_and_left_as_it_was() {
    let root = tree();
    assert_finds_the_bug(&check(root.path(), &["--", "with resources"]));
    assert!(!root.path().join("shop/Main.class").exists());
}

#[test]
fn a_main_file_finds_its_siblings_on_the_source_path() {
    let root = tree();
    let main = root.path().join("shop/Main.java");
    assert_finds_the_bug(&check(&main, &["--source-path", root.path().to_str().unwrap()]));
    let alone = check(&main, &[]);
    assert!(alone.code == Some(2) && alone.stderr.contains("shop.stock"), "{}", alone.stderr);
}

#[test]
fn an_error_in_a_folder_names_its_file() {
    let root = tree();
    fs::write(root.path().join("shop/Draft.java"), "class Draft {").unwrap();
    let done = check(root.path(), &[]);
    assert!(done.code == Some(2) && done.stderr.contains("Draft.java:1"), "{}", done.stderr);
}

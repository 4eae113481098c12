use std::env;
use std::path::PathBuf;

use bogorvm_frontend::classpath::lookup::*;
use bogorvm_frontend::classpath::manifest::MANIFEST;
use bogorvm_frontend::classpath::{ClassPathError, Jdk, Sources};

use super::fixtures::{Tree, error_of, jdk, zip};

fn open(inputs: &[PathBuf]) -> ClassPath {
    ClassPath::open(inputs, &[], jdk()).unwrap()
}

fn text(path: &ClassPath, class: &str) -> Option<String> {
    path.class(class).unwrap().map(|found| String::from_utf8(found.bytes).unwrap())
}

fn contents(path: &ClassPath, name: &str) -> Vec<Vec<u8>> {
    path.resources(name).unwrap().into_iter().map(|(_, bytes)| bytes).collect()
}

#[test]
fn workers_can_share_everything() {
    const fn is_shareable<T: Send + Sync>() {}
    const { is_shareable::<(Jdk, ClassPath, Sources, ClassPathError)>() };
    let tree = Tree::new();
    let path = open(&[tree.jar("a.jar", &[("A.class", b"a")])]);
    let read = || assert_eq!(text(&path, "A").unwrap(), "a");
    std::thread::scope(|scope| drop([scope.spawn(read), scope.spawn(read)]));
}

#[test]
fn searches_inputs_then_the_class_path_in_order() {
    let tree = Tree::new();
    let app = tree.jar("app.jar", &[("r", b"1"), ("p/A.class", b"app"), ("module-info.class", b"")]);
    tree.jar("lib/b.JAR", &[("r", b"3")]);
    tree.jar("lib/a.jar", &[("r", b"2"), ("p/A.class", b"lib"), (MANIFEST, b"Main-Class: Lib")]);
    tree.jar("lib/deeper/c.jar", &[("r", b"not matched by the wildcard")]);
    tree.file("classes/r", "4");
    tree.file("parent.pom", "<project/>");
    let elements = ["lib/*", "never-built", "parent.pom", "classes", "app.jar"].map(|name| tree.path(name));
    let value = env::join_paths(elements).unwrap().into_string().unwrap();
    let path = ClassPath::open(&[app], &[value], jdk()).unwrap();
    assert_eq!(contents(&path, "r"), [b"1", b"2", b"3", b"4"]);
    assert_eq!(text(&path, "p/A").unwrap(), "app");
    assert_eq!(path.input_classes().unwrap(), ["p/A"]);
    assert_eq!(path.manifest_main(), None);
}

#[test]
fn follows_manifest_class_paths_depth_first_and_once() {
    let tree = Tree::new();
    let manifest = b"Main-Class: p.A\r\nClass-Path: my%20lib/b.j\r\n ar absent.jar more/\r\n";
    let a = tree.jar("a.jar", &[(MANIFEST, manifest), ("r", b"a")]);
    tree.jar("my lib/b.jar", &[(MANIFEST, b"Class-Path: ../a.jar c.jar"), ("r", b"b"), ("B.class", b"")]);
    let c = tree.jar("my lib/c.jar", &[("r", b"c"), ("C.class", b"")]);
    tree.file("more/r", "d");
    let path = open(&[a, c]);
    assert_eq!(contents(&path, "r"), [b"a", b"b", b"c", b"d"]);
    assert_eq!(path.manifest_main().unwrap(), "p/A");
    assert_eq!(path.input_classes().unwrap(), ["C"]);
}

#[test]
fn takes_the_newest_version_that_the_jdk_knows() {
    let tree = Tree::new();
    let jar = |manifest: &[u8]| {
        let files: [(&str, &[u8]); 7] = [
            (MANIFEST, manifest),
            ("A.class", b"base"),
            ("META-INF/versions/9/A.class", b"9"),
            ("META-INF/versions/17/A.class", b"17"),
            ("META-INF/versions/999/A.class", b"999"),
            ("META-INF/versions/11/B.class", b"11"),
            ("META-INF/versions/9/module-info.class", b""),
        ];
        open(&[tree.jar("a.jar", &files)])
    };
    let path = jar(b"Multi-Release: true");
    assert_eq!(text(&path, "A").unwrap(), "17");
    assert!(path.class("A").unwrap().unwrap().origin.ends_with("a.jar!/META-INF/versions/17/A.class"));
    assert_eq!(path.input_classes().unwrap(), ["A", "B"]);
    let path = jar(b"");
    assert_eq!(text(&path, "A").unwrap(), "base");
    assert_eq!(path.input_classes().unwrap(), ["A"]);
}

#[test]
fn reads_spring_boot_packed_launchable_and_unpacked() {
    let tree = Tree::new();
    let library = zip(&[("q/Lib.class", b"lib")]);
    let files: [(&str, &[u8]); 4] = [
        (MANIFEST, b"Main-Class: boot.Launcher\nStart-Class: p.App\n"),
        ("boot/Launcher.class", b""),
        ("BOOT-INF/classes/p/App.class", b"app"),
        ("BOOT-INF/lib/lib.jar", &library),
    ];
    for (name, bytes) in files {
        tree.file(&format!("unpacked/{name}"), bytes);
    }
    let launchable = tree.file("app", [b"#!/bin/sh\nexec java -jar \"$0\"\n".to_vec(), zip(&files)].concat());
    for input in [tree.jar("app.jar", &files), launchable, tree.path("unpacked")] {
        let path = open(&[input]);
        assert_eq!(path.manifest_main().unwrap(), "p/App");
        assert_eq!(path.input_classes().unwrap(), ["p/App"]);
        assert_eq!(text(&path, "p/App").unwrap(), "app");
        assert_eq!(text(&path, "q/Lib").unwrap(), "lib");
    }
}

#[test]
fn names_never_lead_out_of_a_folder() {
    let tree = Tree::new();
    let outside = tree.file("Outside.class", "");
    tree.file("classes/p/inside", "");
    let path = open(&[tree.path("classes")]);
    assert_eq!(path.resources("p/inside").unwrap().len(), 1);
    let long = "x".repeat(9000);
    for name in ["../Outside.class", "p/../../Outside.class", outside.to_str().unwrap(), "", "p", "a\0b", &long] {
        assert!(path.resources(name).unwrap().is_empty(), "{name}");
    }
    assert_eq!(text(&path, "../Outside"), None);
}

#[test]
fn compiles_sources_and_finds_the_siblings_of_a_class_file() {
    let tree = Tree::new();
    let a = tree.file("A.java", "package p; public class A { public static class In extends q.B {} } // é");
    let compiled = open(&[a, tree.file("B.java", "package q; public class B {}")]);
    assert_eq!(compiled.input_classes().unwrap(), ["p/A", "p/A$In", "q/B"]);
    let save = |class, file| tree.file(file, compiled.class(class).unwrap().unwrap().bytes);

    save("q/B", "out/q/B.class");
    let in_tree = open(&[save("p/A", "out/p/A.class")]);
    assert_eq!(in_tree.input_classes().unwrap(), ["p/A"]);
    assert!(in_tree.class("q/B").unwrap().is_some());

    save("p/A$In", "loose/A$In.class");
    let user = tree.file("User.java", "class User { p.A a; p.A.In in; }");
    let moved = open(&[save("p/A", "loose/Renamed.class"), user]);
    assert_eq!(moved.input_classes().unwrap(), ["User", "p/A"]);
    assert!(moved.class("p/A$In").unwrap().is_some());
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let tree = Tree::new();
    for (input, cause) in [
        (tree.path("in/absent.jar"), "cannot read"),
        (tree.file("in/empty.jar", ""), "is not a jar"),
        (tree.file("in/notes.txt", "hello"), "a folder of classes"),
        (tree.file("in/Bad.class", "hello"), "is not a class file"),
        (tree.file("in/Bad.java", "class Bad { Absent field; }"), "Bad.java:1"),
        (tree.jar("in/boot.jar", &[("BOOT-INF/classes/a", b""), ("BOOT-INF/lib/x.jar", b"")]), "x.jar is damaged"),
    ] {
        let message = error_of(ClassPath::open(std::slice::from_ref(&input), &[], jdk()));
        assert!(message.contains(input.to_str().unwrap()) && message.contains(cause), "{message}");
    }
    assert!(error_of(ClassPath::open(&[], &["absent.jar".into()], jdk())).contains("absent.jar"));
}

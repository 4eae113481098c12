use std::{env, fs};

use bogorvm_frontend::classpath::jdk::*;

use super::fixtures::{Tree, error_of, jdk};

#[test]
fn finds_classes_in_every_module() {
    assert!(jdk().class("java/lang/Object").unwrap().unwrap().starts_with(&[0xCA, 0xFE, 0xBA, 0xBE]));
    for (class, module) in [
        ("java/util/Map$Entry", "java.base"),
        ("java/util/logging/Logger", "java.logging"),
        ("java/sql/Date", "java.sql"),
        ("sun/misc/Unsafe", "jdk.unsupported"),
    ] {
        assert_eq!(jdk().module_of(class).as_deref(), Some(module));
    }
    for absent in ["Main", "module-info", "com/example/Main", "java/lang/Absent", "java/Absent", "", "/", "é/è"] {
        assert_eq!(jdk().class(absent).unwrap(), None, "{absent}");
    }
}

#[test]
fn finds_resources_in_every_module() {
    assert_eq!(jdk().resources("java/lang/uniName.dat").unwrap().len(), 1);
    assert_eq!(jdk().resources("sun/net/www/content-types.properties").unwrap().len(), 1);
    let outside_base = "com/sun/org/apache/xml/internal/serializer/Encodings.properties";
    assert_eq!(jdk().resources(outside_base).unwrap().len(), 1);
    for absent in ["logback.xml", "java.lang", "java.base", ""] {
        assert!(jdk().resources(absent).unwrap().is_empty(), "{absent}");
    }
}

#[test]
fn lists_the_classes_of_a_module() {
    let names = jdk().class_names("java.logging").unwrap();
    assert!(names.iter().any(|name| name == "java/util/logging/Logger"));
    assert!(names.iter().all(|name| jdk().module_of(name).as_deref() == Some("java.logging")));
}

#[test]
fn reads_every_spelling_of_a_version() {
    for (text, version) in [("\"17.0.2\"", 17), ("\"25\"\r", 25), ("\"26-ea\"", 26), ("\"1.8.0_392\"", 8)] {
        assert_eq!(
            build_in(&format!("JAVA_VERSION_DATE=\"2024\"\nJAVA_VERSION={text}\n")).and_then(feature_version),
            Some(version)
        );
    }
}

#[test]
fn says_why_a_folder_will_not_do() {
    let tree = Tree::new();
    let refusal = |folder| error_of(Jdk::locate(Some(&tree.path(folder))));
    tree.file("old/release", "JAVA_VERSION=\"11.0.2\"");
    tree.file("hollow/release", "JAVA_VERSION=\"21\"");
    assert!(refusal("old").contains("is Java 11, but 17 or newer is needed"));
    assert!(refusal("hollow").contains("modules"));
    assert!(refusal("absent").contains("no such folder"));
    assert!(refusal("").contains("`release` file"));
}

#[cfg(unix)]
#[test]
fn follows_links_on_path_and_needs_no_launcher() {
    use std::os::unix::fs::symlink;
    let tree = Tree::new();
    symlink(tree.file("jdk/bin/java", ""), tree.path("java")).unwrap();
    let home = home_on(&env::join_paths([tree.path("absent"), tree.path("")]).unwrap()).unwrap();
    assert_eq!(home, tree.path("jdk"));

    fs::remove_dir_all(home.join("bin")).unwrap();
    symlink(jdk().home().join("lib"), home.join("lib")).unwrap();
    fs::copy(jdk().home().join("release"), home.join("release")).unwrap();
    assert_eq!(Jdk::locate(Some(&home)).unwrap().version(), jdk().version());
}

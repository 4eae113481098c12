use std::path::{Path, PathBuf};

use bogorvm_frontend::classpath::manifest::*;

#[test]
fn joins_continued_lines_whatever_ends_them() {
    for end in ["\n", "\r\n", "\r"] {
        let lines: [&[u8]; 5] = [b"\xEF\xBB\xBFmain-class: a.Caf\xC3", b" \xA9 ", b"", b"Name: x", b"Main-Class: B"];
        assert_eq!(Manifest::parse(&lines.join(end.as_bytes())).main_class().as_deref(), Some("a/Café"));
    }
}

#[test]
fn class_path_holds_local_urls_only() {
    let manifest = Manifest::parse(b"Class-Path: a%20b+c.jar  file:/d.jar file:///e/ jrt:/f //host/g ../h.jar");
    let wanted = ["/app/a b+c.jar", "/d.jar", "/e/", "/app/../h.jar"];
    assert_eq!(manifest.class_path(Path::new("/app")), wanted.map(PathBuf::from));
}

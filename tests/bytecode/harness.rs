//! Gives an assembled class to bogorvm and to a JVM, which says what is right.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use tempfile::TempDir;

use crate::bytecode::assembler::{Class, STATIC};

#[track_caller]
pub fn assert_runs_as_on_a_jvm(class: Class) {
    let folder = Folder::holding(class);
    let expected = folder.java();
    assert!(expected.status.success(), "the JVM rejects the test:\n{}", text(&expected.stderr));
    assert!(!expected.stdout.is_empty(), "the test prints nothing to compare");
    let actual = folder.bogorvm("run");
    assert_eq!(text(&actual.stdout), text(&expected.stdout), "{}", text(&actual.stderr));
    assert_eq!(actual.status.code(), Some(0), "{}", text(&actual.stderr));
}

/// `mended` differs only in the defect, which shows that `broken` is refused for that and nothing else.
#[track_caller]
pub fn assert_refused(broken: Class, jvm_error: &str, mended: Class) {
    let folder = Folder::holding(broken);
    let complaint = text(&folder.java().stderr);
    assert!(complaint.contains(jvm_error), "the JVM does not throw {jvm_error}:\n{complaint}");
    let refusal = folder.bogorvm("check");
    let message = text(&refusal.stderr);
    assert_eq!(refusal.status.code(), Some(2), "{}{message}", text(&refusal.stdout));
    assert!(message.contains(&format!("{}.class", folder.main)), "the error does not name the file:\n{message}");

    let verdict = Folder::holding(mended).bogorvm("check");
    assert_eq!(verdict.status.code(), Some(0), "the mended class:\n{}{}", text(&verdict.stdout), text(&verdict.stderr));
}

struct Folder {
    directory: TempDir,
    main: String,
}

impl Folder {
    fn holding(class: Class) -> Folder {
        let folder = Folder { directory: TempDir::new().unwrap(), main: class.name.clone() };
        for class in [class, printer()] {
            fs::write(folder.directory.path().join(format!("{}.class", class.name)), class.into_bytes()).unwrap();
        }
        folder
    }

    fn java(&self) -> Output {
        let java: PathBuf = env::var_os("JAVA_HOME").map_or("java".into(), |home| Path::new(&home).join("bin/java"));
        let output = Command::new(java).arg("-cp").arg(self.directory.path()).arg(&self.main).output();
        output.expect("java should be in JAVA_HOME or on PATH")
    }

    fn bogorvm(&self, command: &str) -> Output {
        let mut bogorvm = Command::new(env!("CARGO_BIN_EXE_bogorvm"));
        bogorvm.arg(command).arg(self.directory.path()).args(["--main", &self.main]).output().unwrap()
    }
}

/// The class that the assembler's `print` calls.
fn printer() -> Class {
    let types = [("I", "iload"), ("J", "lload"), ("F", "fload"), ("D", "dload"), ("Ljava/lang/Object;", "aload")];
    types.into_iter().fold(Class::new("Out"), |class, (descriptor, load)| {
        let code = format!(
            "getstatic java/lang/System.out:Ljava/io/PrintStream; {load} 0
             invokevirtual java/io/PrintStream.println:({descriptor})V return"
        );
        class.method(STATIC, "print", &format!("({descriptor})V"), &code)
    })
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

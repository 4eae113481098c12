//! The machine that a program sees: the limits of its memory and modules, and what a refusal says about its cause.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::host::{assert_refused, bogorvm, compile};

/// Packs the classes whose names start with the prefix.
fn pack(jar: &Path, classes: &Path, prefix: &str, manifest: &str) {
    let mut writer = zip::ZipWriter::new(File::create(jar).unwrap());
    let mut add = |name: &str, bytes: &[u8]| {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    };
    add("META-INF/MANIFEST.MF", format!("Manifest-Version: 1.0\n{manifest}\n").as_bytes());
    for file in fs::read_dir(classes).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        if name.starts_with(prefix) && name.ends_with(".class") {
            add(&name, &fs::read(file.path()).unwrap());
        }
    }
    writer.finish().unwrap();
}

#[test]
fn direct_memory_stays_within_live_blocks() {
    const NEVER: &str = "which it never allocated";
    assert_refused(
        [
            ("unsafe().getLong(4096)", NEVER),
            ("unsafe().putByte(-1, (byte) 1)", NEVER),
            ("unsafe().freeMemory(4096)", NEVER),
            ("unsafe().getByte(unsafe().allocateMemory(8) - 1)", NEVER),
            ("unsafe().getLong(unsafe().allocateMemory(8) + 1)", "8 bytes at offset 1 of a block"),
            ("unsafe().setMemory(unsafe().allocateMemory(8), Long.MAX_VALUE, (byte) 0)", "that has only 8"),
            ("unsafe().copyMemory(new byte[16], 16, null, unsafe().allocateMemory(8), 16)", "that has only 8"),
            ("unsafe().getObject(null, unsafe().allocateMemory(8))", "holds only numbers"),
            ("unsafe().freeMemory(unsafe().allocateMemory(16) + 8)", "inside a block"),
            ("long it = unsafe().allocateMemory(8); unsafe().freeMemory(it); unsafe().getByte(it)", "has been freed"),
            (
                "long it = unsafe().allocateMemory(8); unsafe().reallocateMemory(it, 9); unsafe().freeMemory(it)",
                "freed",
            ),
            ("var it = ByteBuffer.allocateDirect(8); unsafe().invokeCleaner(it); it.get()", "has been freed"),
            ("unsafe().allocateMemory(1L << 40)", "over 256 MiB"),
            ("ByteBuffer.allocateDirect(Integer.MAX_VALUE)", "over 256 MiB"),
        ],
        "",
    );
}

#[test]
fn other_hosts_processes_and_layers_are_refused() {
    assert_refused(
        [
            ("InetAddress.getByName(\"elsewhere.invalid\")", "looks up the host elsewhere.invalid"),
            ("InetAddress.getByName(\"127.0.0.2\").getHostName()", "looks up the name of 127.0.0.2"),
            ("InetAddress.getLocalHost().isReachable(1)", "the network has no model"),
            ("ProcessHandle.of(1)", "processes have no model"),
            ("ProcessHandle.current().parent()", "processes have no model"),
            ("ProcessHandle.allProcesses()", "processes have no model"),
            ("java.lang.management.ManagementFactory.getThreadMXBean().getPeakThreadCount()", "how many threads"),
            ("java.lang.module.ModuleFinder.ofSystem().find(\"java.base\").get().open()", "opens a module of the JDK"),
            (
                "var none = java.lang.module.ModuleFinder.of(); var boot = ModuleLayer.boot();
                 boot.defineModules(boot.configuration().resolve(none, none, Set.of()), name -> null)",
                "defines a module layer",
            ),
        ],
        "",
    );
}

const OPENER: &str = r#"
    import java.lang.invoke.MethodHandles;
    import java.lang.reflect.Field;
    import java.util.ArrayList;

    public class Opener {
        static Field opened(Class<?> type, String name) throws Exception {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        }

        public static void main(String[] args) throws Exception {
            Module base = Object.class.getModule(), own = Opener.class.getModule();
            switch (args[0]) {
                case "size" -> System.out.println(opened(ArrayList.class, "size").get(new ArrayList<>()));
                case "asks" -> System.out.println(base.isOpen("java.util", own) + " " + base.isOpen("java.util") + " "
                        + base.isExported("sun.nio.ch", own) + " " + base.isOpen("sun.nio.ch", own) + " "
                        + base.isOpen("absent", own));
                case "passes" -> {
                    Module sql = java.sql.Date.class.getModule();
                    System.out.print(base.isOpen("java.util", sql) + " ");
                    System.out.println(base.addOpens("java.util", sql).isOpen("java.util", sql));
                }
                case "writes" -> opened(String.class, "value").set(new String("text"), null);
                default -> MethodHandles.privateLookupIn(String.class, MethodHandles.lookup())
                        .findVarHandle(String.class, "hash", int.class);
            }
        }
    }"#;

#[test]
fn the_main_jars_manifest_opens_and_exports_packages() {
    let (classes, folder) = (compile("Opener", OPENER), tempfile::tempdir().unwrap());
    let jar = folder.path().join("opener.jar");
    let grants =
        "Add-Opens: java.base/java.util java.base/absent java.base/java.lang\nAdd-Exports: java.base/sun.nio.ch";
    pack(&jar, &classes, "Opener", &format!("Main-Class: Opener\n{grants}"));
    for way in ["size", "asks", "passes"] {
        let real = crate::support::jdk().tool("java").arg("-jar").arg(&jar).arg(way).output().unwrap();
        assert!(real.status.success(), "{way}");
        assert_eq!(bogorvm("run", &jar, &["--", way]).stdout.as_bytes(), real.stdout, "{way}");
    }
    let closed = bogorvm("check", &classes, &["--", "size"]).stdout;
    assert!(closed.contains("InaccessibleObjectException"), "{closed}");
    for way in ["writes", "handle"] {
        let report = bogorvm("check", &jar, &["--", way]).stdout;
        assert!(report.starts_with("unsupported: reflection writes java.lang.String."), "{report}");
    }
}

#[test]
fn a_refusal_names_the_library_and_the_users_line() {
    let classes = compile(
        "Shop",
        r#"public class Shop {
            public static void main(String[] args) throws Exception {
                if (args[0].equals("call")) Mailer.send(40);
                Mailer.sendLater().join();
            }
        }

        class Mailer implements Runnable {
            static void send(int depth) {
                if (depth > 0) send(depth - 1);
                try { new java.net.Socket().close(); } catch (java.io.IOException ignored) { }
            }

            static Thread sendLater() {
                Thread thread = new Thread(new Mailer(), "mailer");
                thread.start();
                return thread;
            }

            public void run() { send(0); }
        }"#,
    );
    let folder = tempfile::tempdir().unwrap();
    let (shop, mailer) = (folder.path().join("shop.jar"), folder.path().join("mailer-1.0.jar"));
    pack(&shop, &classes, "Shop", "Main-Class: Shop");
    pack(&mailer, &classes, "Mailer", "");
    let check = |format, way| {
        bogorvm("check", &shop, &["--class-path", mailer.to_str().unwrap(), "--format", format, "--", way]).stdout
    };

    let text = check("text", "call");
    assert!(text.starts_with("unsupported: mailer-1.0.jar opens a socket"), "{text}");
    for part in ["more frames", "--> Shop.java:3 in Shop.main", "by calling Mailer.send", "try a setting of mailer-1.0"]
    {
        assert!(text.contains(part), "{part}:\n{text}");
    }
    let json: Value = serde_json::from_str(&check("json", "call")).unwrap();
    assert_eq!(json["library"], "mailer-1.0.jar");
    let text = check("text", "thread");
    assert!(text.contains("this happens in mailer, while main is at Shop.java:4"), "{text}");
}

#[test]
fn only_a_librarys_initialiser_may_find_a_command_missing() {
    let classes = compile(
        "Asker",
        r#"public class Asker { public static void main(String[] args) { assert !Shell.HAS_IT; } }
           class Shell {
               static boolean HAS_IT;
               static {
                   try { HAS_IT = new ProcessBuilder("setsid").start() != null; } catch (java.io.IOException absent) { }
               }
           }"#,
    );
    let as_library = bogorvm("check", &classes.join("Asker.class"), &[]);
    assert_eq!(as_library.code, Some(0), "{}{}", as_library.stdout, as_library.stderr);
    assert!(as_library.stdout.contains("the machine lacks the command that Shell tries"), "{}", as_library.stdout);
    assert_eq!(bogorvm("check", &classes, &[]).code, Some(4));
}

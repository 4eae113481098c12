//! What a program finds of its host: resources and services in its jars, and a refusal for everything else.

use std::fs;
use std::io::{ErrorKind, Write};
use std::net::{TcpListener, UdpSocket};
use std::path::{Path, PathBuf};
use std::time::Duration;

use zip::write::SimpleFileOptions;

use crate::support;
use crate::support::Finished;

/// The classes of a one-file program.
pub fn compile(class: &str, source: &str) -> PathBuf {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(format!("{class}.java"));
    fs::write(&file, source).unwrap();
    support::compile(&[(&file, 17)]).remove(0)
}

pub fn bogorvm(command: &str, input: &Path, arguments: &[&str]) -> Finished {
    let mut bogorvm = support::bogorvm();
    bogorvm.arg(command).arg("--jdk").arg(&support::jdk().home).arg(input).args(arguments);
    support::run(&mut bogorvm, Duration::from_secs(60)).expect("it ends in time")
}

fn write_jar(path: &Path, classes: Option<&Path>, files: &[(&str, &str)]) {
    let mut jar = zip::ZipWriter::new(fs::File::create(path).unwrap());
    let mut add = |name: &str, bytes: &[u8]| {
        jar.start_file(name, SimpleFileOptions::default()).unwrap();
        jar.write_all(bytes).unwrap();
    };
    files.iter().for_each(|(name, text)| add(name, text.as_bytes()));
    for class in classes.into_iter().flat_map(|root| fs::read_dir(root.join("shop")).unwrap()).flatten() {
        add(&format!("shop/{}", class.file_name().display()), &fs::read(class.path()).unwrap());
    }
    jar.finish().unwrap();
}

const SHOP: &str = r#"
package shop;

import java.io.*;
import java.net.URL;
import java.util.*;

public class Shop {
    public interface Payment { }
    public static class Cash implements Payment { }
    public static class Card implements Payment { }

    static String text(InputStream in) throws IOException {
        return new String(in.readAllBytes(), "UTF-8");
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = Shop.class.getClassLoader();
        for (URL url : Collections.list(loader.getResources("motto.txt"))) {
            System.out.println(text(url.openStream()) + " " + url.openConnection().getContentLength());
        }
        URL prices = Shop.class.getResource("price list+.txt");
        System.out.println(text(prices.openStream()) + " " + text(new URL(prices, "../motto.txt").openStream()));
        System.out.println(text(Shop.class.getResourceAsStream("/motto.txt")) + " " + loader.getResource("/motto.txt"));
        try {
            new URL(prices, "absent.txt").openStream();
        } catch (FileNotFoundException e) {
            System.out.println("absent");
        }
        ResourceBundle texts = ResourceBundle.getBundle("shop.texts", Locale.GERMANY);
        System.out.println(texts.getString("hello") + " " + texts.getString("bye"));
        for (Iterator<Payment> payments = ServiceLoader.load(Payment.class).iterator(); payments.hasNext(); ) {
            System.out.println(payments.next().getClass().getSimpleName());
        }
        System.out.println(Shop.class.getPackage().getImplementationVersion() + " " + System.getProperty("shop.name"));
    }
}
"#;

#[test]
fn resources_and_services_in_jars_are_found_as_by_java() {
    const SERVICE: &str = "META-INF/services/shop.Shop$Payment";
    let folder = tempfile::tempdir().unwrap();
    let jar = folder.path().join("shop.jar");
    let files = [
        ("META-INF/MANIFEST.MF", "Main-Class: shop.Shop\nClass-Path: extra.jar\nImplementation-Version: 1.2\n"),
        (SERVICE, "# the default\nshop.Shop$Cash\n"),
        ("motto.txt", "first"),
        ("shop/price list+.txt", "tea"),
        ("shop/texts.properties", "hello=hello\nbye=bye\n"),
        ("shop/texts_de.properties", "hello=hallo\n"),
    ];
    write_jar(&jar, Some(&compile("Shop", SHOP)), &files);
    write_jar(&folder.path().join("extra.jar"), None, &[(SERVICE, "shop.Shop$Card\n"), ("motto.txt", "second")]);

    let real = support::jdk().tool("java").args(["-Dshop.name=corner", "-jar"]).arg(&jar).output().unwrap();
    assert!(real.status.success(), "{}", String::from_utf8_lossy(&real.stderr));
    let ours = bogorvm("run", &jar, &["-Dshop.name=corner"]);
    assert_eq!(ours.stdout, String::from_utf8_lossy(&real.stdout), "{}", ours.stderr);
}

#[test]
fn the_environment_is_empty() {
    let source = "class Env { public static void main(String[] args) { System.out.println(System.getenv()); } }";
    assert_eq!(bogorvm("run", &compile("Env", source), &[]).stdout, "{}\n");
}

#[test]
fn a_verdict_lists_only_the_assumptions_that_the_program_needs() {
    const SEEDS: &str = "one seed for each random generator";
    const REFERENCES: &str = "weak references clear only in System.gc()";
    const HANDLERS: &str = "handler takes";
    const ORDER: &str = "one iteration order";
    let uses = [
        (
            "var dying = new Thread(() -> { assert false; }); dying.setUncaughtExceptionHandler((t, e) -> { }); dying.start(); dying.join()",
            Some(HANDLERS),
        ),
        ("Set.of(1, 2).toString()", Some(ORDER)),
        ("new ArrayList<>(Set.of(1, 2, 3))", Some(ORDER)),
        ("Map.of(1, 2, 3, 4).forEach((key, value) -> { })", Some(ORDER)),
        ("Set.of(1, 2, 3).contains(2)", None),
        ("java.util.concurrent.ThreadLocalRandom.current().nextInt()", Some(SEEDS)),
        ("new Random().nextInt()", Some(SEEDS)),
        ("UUID.randomUUID()", Some(SEEDS)),
        ("new java.lang.ref.WeakReference<>(args)", Some(REFERENCES)),
        ("Collections.newSetFromMap(new WeakHashMap<>()).add(args)", Some(REFERENCES)),
        ("new Random(1).nextInt()", None),
        ("java.util.logging.Logger.getGlobal().info(String.format(\"%,.1f\", 0.5))", None),
    ];
    let classes = compile("Host", &program(uses.map(|(code, _)| code)));
    for (index, (code, expected)) in uses.into_iter().enumerate() {
        let report = bogorvm("check", &classes, &["--", &index.to_string(), ""]).stdout;
        assert!(report.starts_with("verified"), "{code}: {report}");
        assert_eq!(
            [SEEDS, REFERENCES, ORDER, HANDLERS].into_iter().find(|each| report.contains(each)),
            expected,
            "{code}"
        );
    }
}

/// Runs the statement that its first argument selects, in a second thread that catches everything.
fn program<const N: usize>(statements: [&str; N]) -> String {
    let cases: String =
        statements.iter().enumerate().map(|(index, code)| format!("case {index} -> {{ {code}; }}\n")).collect();
    format!(
        "import java.io.*; import java.net.*; import java.nio.*; import java.nio.file.*; import java.util.*;
        import java.lang.invoke.*; import java.lang.reflect.Field; import sun.misc.Unsafe;
        class Host {{
            static class Box {{ String text; long number; char letter; float real; int[] row; static String shared; }}

            static Unsafe unsafe() throws Exception {{
                Field field = Unsafe.class.getDeclaredField(\"theUnsafe\");
                field.setAccessible(true);
                return (Unsafe) field.get(null);
            }}

            static long at(Class<?> type, String name) throws Exception {{
                return unsafe().objectFieldOffset(type.getDeclaredField(name));
            }}

            static VarHandle handle(String name, Class<?> type) throws Exception {{
                return MethodHandles.lookup().findVarHandle(Box.class, name, type);
            }}

            static InetSocketAddress loopback(String port) {{
                return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
            }}

            public static void main(String[] args) {{
                new Thread(() -> attempt(args, args[1])).start();
            }}

            static void attempt(String[] args, String file) {{
                try {{
                    switch (Integer.parseInt(args[0])) {{ {cases} }}
                }} catch (Throwable ignored) {{ }}
            }}
        }}"
    )
}

/// Each statement has to end the check with its reason, in which `FILE` stands for the argument.
pub fn assert_refused<const N: usize>(refusals: [(&str, &str); N], argument: &str) {
    let classes = compile("Host", &program(refusals.map(|(code, _)| code)));
    let fault = |(index, (code, reason)): (usize, (&str, &str))| {
        let Finished { stdout, stderr, .. } = bogorvm("check", &classes, &["--", &index.to_string(), argument]);
        let is_right = stdout.starts_with("unsupported")
            && stdout.contains(&reason.replace("FILE", argument))
            && stdout.contains("in Host.attempt");
        (!is_right).then(|| format!("{code}:\n{stdout}{stderr}"))
    };
    let faults: Vec<String> = refusals.into_iter().enumerate().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_host_is_refused_with_a_reason_and_a_stack() {
    let refusals = [
        (
            "java.nio.channels.Channels.newChannel(new InputStream() {
                public int read() { Thread.currentThread().interrupt(); return -1; }
            }).read(ByteBuffer.allocate(1))",
            "interrupting a thread that is using a channel",
        ),
        ("FileSystems.getDefault().newWatchService()", "WatchService has no model"),
        (
            "new RandomAccessFile(\"a\", \"rw\").getChannel().map(java.nio.channels.FileChannel.MapMode.READ_WRITE, 0, 1)",
            "maps a file",
        ),
        ("new Scanner(System.in).nextLine()", "reads standard input"),
        ("new FileOutputStream(FileDescriptor.out).write(1)", "writes to a file descriptor"),
        ("new Socket()", "the network has no model"),
        ("new ServerSocket()", "the network has no model"),
        ("new DatagramSocket(null)", "the network has no model"),
        ("java.nio.channels.SocketChannel.open()", "the network has no model"),
        ("java.net.http.HttpClient.newHttpClient()", "the network has no model"),
        ("new ProcessBuilder(file).start()", "starts a process"),
        ("Runtime.getRuntime().exec(new String[] {file})", "starts a process"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("notes.txt");
    fs::write(&file, "unchanged").unwrap();
    assert_refused(refusals, file.to_str().unwrap());
    assert_eq!(fs::read_to_string(&file).unwrap(), "unchanged");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn nothing_reaches_a_listener() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connections = [
        r#"new Socket("127.0.0.1", Integer.parseInt(file))"#,
        r#"new URL("http://127.0.0.1:" + file).openStream()"#,
        r#"new URL("jar:http://127.0.0.1:" + file + "/a.jar!/b").openStream()"#,
        r#"new java.util.logging.SocketHandler("127.0.0.1", Integer.parseInt(file))"#,
        "java.nio.channels.SocketChannel.open(loopback(file))",
        "java.nio.channels.AsynchronousSocketChannel.open().connect(loopback(file))",
        "new DatagramSocket().send(new DatagramPacket(new byte[1], 1, loopback(file)))",
    ];
    let port = listener.local_addr().unwrap().port();
    let receiver = UdpSocket::bind(("127.0.0.1", port)).unwrap();
    assert_refused(connections.map(|code| (code, "no model")), &port.to_string());
    listener.set_nonblocking(true).and_then(|()| receiver.set_nonblocking(true)).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(receiver.recv(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn unsafe_stays_within_fields_and_elements_of_the_right_type() {
    const NONE_THERE: &str = "which has none there";
    const CANNOT_HOLD: &str = "which cannot hold one";
    const RELIED_ON: &str = "which the checker's models rely on";
    assert_refused(
        [
            ("unsafe().setMemory(new byte[8], 0, 64, (byte) 1)", "sets memory outside an array"),
            ("unsafe().copyMemory(new byte[8], 16, new byte[8], 0, 8)", "copies memory outside an array"),
            ("unsafe().copyMemory(new byte[8], 16, new byte[8], 16, 9)", "copies memory outside an array"),
            ("unsafe().putLong(new Box(), 0, 1)", NONE_THERE),
            ("unsafe().putInt(new int[1], 4, 99)", NONE_THERE),
            ("unsafe().getLong(new Box(), -8)", NONE_THERE),
            ("unsafe().getLong(new Box(), 1L << 35)", NONE_THERE),
            ("unsafe().getLong(Box.class, (1L << 40) + 16)", NONE_THERE),
            ("unsafe().getLong(new byte[7], 16)", NONE_THERE),
            ("unsafe().getLong(new byte[8], Long.MAX_VALUE)", NONE_THERE),
            (r#"unsafe().putLong(new Box(), at(Box.class, "text"), 12345)"#, NONE_THERE),
            (r#"unsafe().getObject(new Box(), at(Box.class, "number"))"#, NONE_THERE),
            (r#"unsafe().getShort(new Box(), at(Box.class, "letter"))"#, NONE_THERE),
            ("unsafe().getObject(new long[] {12345}, 16)", NONE_THERE),
            ("unsafe().putLong(new Object[1], 16, 12345)", NONE_THERE),
            ("unsafe().getObject(new Object[2], 20)", NONE_THERE),
            (r#"unsafe().putObject(new Box(), at(Box.class, "text"), new long[1])"#, CANNOT_HOLD),
            (r#"unsafe().getAndSetObject(new Box(), at(Box.class, "row"), new long[1])"#, CANNOT_HOLD),
            ("unsafe().compareAndSwapObject(new String[1], 16, null, new Box())", CANNOT_HOLD),
            (
                r#"unsafe().putObject(Box.class, unsafe().staticFieldOffset(Box.class.getDeclaredField("shared")), 1)"#,
                CANNOT_HOLD,
            ),
            (r#"unsafe().putObject("text", at(String.class, "value"), null)"#, RELIED_ON),
            (r#"unsafe().putObject(new Error(), at(Throwable.class, "backtrace"), file)"#, RELIED_ON),
            (r#"unsafe().putLong(Thread.currentThread(), at(Thread.class, "tid"), 1)"#, RELIED_ON),
            (
                r#"unsafe().putObject(MethodHandles.Lookup.class,
                    unsafe().staticFieldOffset(MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP")), null)"#,
                RELIED_ON,
            ),
            ("unsafe().allocateInstance(String.class)", "a String without characters"),
            (r#"((VarHandle) unsafe().allocateInstance(handle("real", float.class).getClass())).get()"#, "no lookup"),
        ],
        "",
    );
}

#[test]
fn handles_and_what_is_left_of_unsafe_do_what_they_do_on_a_jvm() {
    let statements = [
        r#"handle("text", String.class).set(new Box(), (Object) new long[1])"#,
        r#"handle("text", String.class).set(new Box(), 12345L)"#,
        r#"handle("number", long.class).set(new Box(), file)"#,
        r#"handle("number", long.class).set((Object) new long[1], 1L)"#,
        r#"handle("number", long.class).set((Box) null, 1L)"#,
        r#"handle("number", long.class).set(1L)"#,
        r#"handle("text", long.class)"#,
        "MethodHandles.arrayElementVarHandle(long[].class).set((Object) new Object[1], 0, 1L)",
        "MethodHandles.arrayElementVarHandle(long[].class).set(new long[1], -1, 1L)",
        "MethodHandles.arrayElementVarHandle(Object[].class).set(new String[1], 0, new Box())",
        "MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN).set(ByteBuffer.allocate(8), 1, 1L)",
        "unsafe().allocateInstance(Class.class)",
        "unsafe().allocateInstance(int[].class)",
        "System.out.print(((Thread) unsafe().allocateInstance(Thread.class)).isAlive())",
        r#"unsafe().putInt(Thread.currentThread(), at(Thread.class, "threadLocalRandomProbe"), 1)"#,
        r#"{ Box box = new Box(); box.real = 1;
            unsafe().getAndAddInt(box, at(Box.class, "real"), 1); System.out.print(box.real); }"#,
    ];
    let each = |code: &&str| {
        format!("try {{ {code}; }} catch (Throwable it) {{ System.out.print(it.getClass()); }} System.out.println();")
    };
    let classes = compile("Host", &program([&statements.iter().map(each).collect::<String>()]));
    let real = support::jdk().tool("java").arg("-cp").arg(&classes).args(["Host", "0", ""]).output().unwrap();
    let ours = bogorvm("run", &classes, &["--", "0", ""]);
    assert_eq!(ours.stdout.lines().count(), statements.len(), "{}", ours.stderr);
    assert_eq!(ours.stdout, String::from_utf8_lossy(&real.stdout));
}

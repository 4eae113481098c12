//! What a program finds of its host: resources and services in its jars, and a refusal for everything else.

mod support;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use support::Finished;
use zip::write::SimpleFileOptions;

/// The classes of a one-file program.
fn compile(class: &str, source: &str) -> PathBuf {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(format!("{class}.java"));
    fs::write(&file, source).unwrap();
    support::compile(&[(&file, 17)]).remove(0)
}

fn bogorvm(command: &str, input: &Path, arguments: &[&str]) -> Finished {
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
    const REFERENCES: &str = "references never clear";
    let uses = [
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
        assert_eq!([SEEDS, REFERENCES].into_iter().find(|each| report.contains(each)), expected, "{code}");
    }
}

/// Runs the statement that its first argument selects, in a second thread that catches everything.
fn program<const N: usize>(statements: [&str; N]) -> String {
    let cases: String =
        statements.iter().enumerate().map(|(index, code)| format!("case {index} -> {code};\n")).collect();
    format!(
        "import java.io.*; import java.net.*; import java.nio.*; import java.nio.file.*; import java.util.*;
        class Host {{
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

#[test]
fn the_host_is_refused_with_a_reason_and_a_stack() {
    let refusals = [
        ("new FileReader(file)", "reads the file FILE, and files have no model"),
        ("new FileWriter(file)", "writes the file FILE"),
        ("new RandomAccessFile(file, \"rw\")", "opens the file FILE"),
        ("new File(file).exists()", "looks for the file FILE"),
        ("new File(file).length()", "looks at the file FILE"),
        ("new File(file).delete()", "deletes the file FILE"),
        ("new File(file + 2).mkdir()", "creates the file FILE2"),
        ("Files.readString(Path.of(file))", "uses the file FILE"),
        ("Files.writeString(Path.of(file), \"changed\")", "uses the file FILE"),
        ("Files.exists(Path.of(file))", "uses the file FILE"),
        ("Files.list(Path.of(file))", "uses the file FILE"),
        ("Files.createTempFile(Path.of(file).getParent(), \"a\", \"b\")", "creates a temporary file"),
        ("new URL(\"file:\" + file).openStream()", "the file FILE"),
        ("new java.util.zip.ZipFile(file)", "the file FILE"),
        ("new java.util.logging.FileHandler(file)", "the file FILE"),
        ("new FileInputStream(System.getProperty(\"java.home\") + \"/lib/tzdb.dat\")", "reads the file /jdk/lib"),
        ("new Scanner(System.in).nextLine()", "reads standard input"),
        ("new FileOutputStream(FileDescriptor.out).write(1)", "writes to a file descriptor"),
        ("new Socket()", "the network has no model"),
        ("new ServerSocket()", "the network has no model"),
        ("new DatagramSocket(null)", "the network has no model"),
        ("java.nio.channels.SocketChannel.open()", "the network has no model"),
        // Neither of these connects, even on a JVM.
        ("new URL(\"http://host.invalid/\").openConnection()", "the network has no model"),
        ("java.net.http.HttpClient.newHttpClient()", "the network has no model"),
        ("new ProcessBuilder(file).start()", "starts a process"),
        ("Runtime.getRuntime().exec(new String[] {file})", "starts a process"),
        ("ProcessHandle.current()", "processes have no model"),
        ("ByteBuffer.allocateDirect(8)", "allocates direct memory"),
        ("new java.util.zip.GZIPOutputStream(new ByteArrayOutputStream())", "uses zlib"),
        ("java.lang.management.ManagementFactory.getThreadMXBean()", "management interface"),
        ("java.lang.management.ManagementFactory.getPlatformMBeanServer().queryNames(null, null)", "management beans"),
        (
            "java.lang.management.ManagementFactory.getPlatformMBeanServer()\
             .isRegistered(new javax.management.ObjectName(\"java.lang:type=Memory\"))",
            "management beans",
        ),
        ("System.loadLibrary(\"absent\")", "loads the native library absent"),
        ("System.load(file)", "loads the native library FILE"),
    ];
    let classes = compile("Host", &program(refusals.map(|(code, _)| code)));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("notes.txt");
    fs::write(&file, "unchanged").unwrap();
    let name = file.to_str().unwrap();

    let fault = |(index, (code, reason)): (usize, (&str, &str))| {
        let report = bogorvm("check", &classes, &["--", &index.to_string(), name]).stdout;
        let is_right = report.starts_with("unsupported")
            && report.contains(&reason.replace("FILE", name))
            && report.contains("in Host.attempt");
        (!is_right).then(|| format!("{code}:\n{report}"))
    };
    let faults: Vec<String> = refusals.into_iter().enumerate().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "unchanged");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

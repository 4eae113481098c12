import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.jar.*;
import java.util.stream.Stream;
import java.util.zip.*;

/** Prints the result or the exception of many operations on files. The checker has to print what a JVM does. */
public class Tour {
    interface Action {
        void run() throws Exception;
    }

    static Path root;

    static void show(Callable<?> operation) {
        Object result;
        try {
            result = operation.call();
        } catch (Exception failure) {
            result = failure;
        }
        String text = result instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(result);
        int line = new Throwable().getStackTrace()[1].getLineNumber();
        System.out.println(line + ": " + text.replace(root.toString(), "ROOT"));
    }

    static Callable<?> done(Action action) {
        return () -> {
            action.run();
            return "done";
        };
    }

    static Path path(String name) {
        return root.resolve(name);
    }

    static File file(String name) {
        return new File(root.toFile(), name);
    }

    static List<String> sorted(Stream<Path> paths) {
        try (paths) {
            return paths.map(Path::toString).sorted().toList();
        }
    }

    public static void main(String[] args) throws Exception {
        root = Files.createTempDirectory("tour").toRealPath();
        files();
        streams();
        paths();
        links();
        attributes();
        channels();
        compression();
        archives();
        try (Stream<Path> all = Files.walk(root)) {
            all.sorted(Comparator.reverseOrder()).forEach(each -> each.toFile().delete());
        }
        show(() -> Files.exists(root));
    }

    static void files() {
        show(() -> List.of(file("a").exists(), file("a").createNewFile(), file("a").createNewFile(), file("a").isFile()));
        show(() -> file("none/a").createNewFile());
        show(() -> file("a/b").createNewFile());
        show(() -> List.of(file("d/e").mkdir(), file("d/e").mkdirs(), file("d/e").mkdirs(), file("d").isDirectory()));
        show(() -> List.of(file("d").delete(), file("none").delete(), file("none").length(), file("none").lastModified()));
        show(() -> Arrays.toString(file("d").list()) + Arrays.toString(file("a").list()));
        show(() -> List.of(file("a").renameTo(file("d")), file("d").renameTo(file("d/e/f")), file("a").renameTo(file("d/a"))));
        show(() -> file("d/e/../none/./x/../y").getCanonicalPath());
        show(() -> new File("/../..").getCanonicalPath() + new File("").exists());
        show(() -> file("d/a").setLastModified(123_456) + " " + file("d/a").lastModified());
        show(() -> file("x".repeat(256)).createNewFile());
        show(() -> File.createTempFile("abc", ".x", root.toFile()).delete());
        show(() -> File.createTempFile("abc", ".x", file("none")));
        show(() -> file("d").getUsableSpace() > 0);
    }

    static void streams() throws IOException {
        show(() -> new FileInputStream(file("none")));
        show(() -> new FileInputStream(file("d")));
        show(() -> new FileOutputStream(file("d")));
        show(() -> new RandomAccessFile(file("none"), "r"));
        FileOutputStream out = new FileOutputStream(file("s"));
        out.write(new byte[] {1, 2, 3, 4, 5}, 1, 3);
        out.write(200);
        out.getFD().sync();
        show(done(() -> out.write(new byte[2], 1, 2)));
        out.close();
        show(done(() -> out.write(1)));
        show(done(() -> out.getFD().sync()));
        try (Writer more = new FileWriter(file("s"), true)) {
            more.write("ab");
        }
        FileInputStream in = new FileInputStream(file("s"));
        show(() -> List.of(in.available(), in.read(), in.skip(2), in.read(), in.skip(-1), in.getChannel().position()));
        show(() -> in.skip(-100));
        show(in::readAllBytes);
        show(() -> List.of(in.read(), in.read(new byte[0]), in.skip(5), in.available()));
        show(done(() -> new FileOutputStream(in.getFD()).write(1)));
        in.close();
        show(in::read);
        try (RandomAccessFile both = new RandomAccessFile(file("r"), "rw")) {
            both.seek(3);
            both.writeInt(7);
            both.writeUTF("é");
            show(() -> List.of(both.length(), both.getFilePointer(), both.read(), file("r").delete()));
            both.setLength(5);
            show(both::getFilePointer);
            both.setLength(8);
            both.seek(0);
            show(both::readLong);
            show(both::readInt);
            show(done(() -> both.setLength(-1)));
        }
        show(done(() -> new RandomAccessFile(file("s"), "r").write(1)));
        try (InputStream random = new FileInputStream("/dev/urandom"); OutputStream sink = new FileOutputStream("/dev/null")) {
            sink.write(1);
            show(() -> random.read(new byte[40]) + " " + Files.readAllBytes(Path.of("/dev/null")).length);
        }
    }

    static void paths() {
        show(() -> Files.writeString(path("t"), "one\ntwo"));
        show(() -> Files.writeString(path("t"), "\nthree", APPEND));
        show(() -> Files.readAllLines(path("t")) + " " + Files.size(path("t")));
        show(() -> Files.lines(path("t")).count());
        show(() -> Files.createFile(path("t")));
        show(() -> Files.createFile(path("d")));
        show(() -> Files.createDirectory(path("t")));
        show(() -> Files.createDirectories(path("t/u")));
        show(() -> Files.createDirectories(path("p/q/r")));
        show(() -> Files.readString(path("none")));
        show(() -> Files.readString(path("p")));
        show(() -> Files.writeString(path("p"), ""));
        show(done(() -> Files.delete(path("p"))));
        show(done(() -> Files.delete(path("none"))));
        show(() -> List.of(Files.deleteIfExists(path("none")), Files.notExists(path("t/u")), Files.isWritable(path("t"))));
        show(() -> Files.readString(Files.copy(path("t"), path("p/t"))));
        show(() -> Files.copy(path("t"), path("p/t")));
        show(() -> Files.size(Files.copy(path("d/a"), path("p/t"), REPLACE_EXISTING, COPY_ATTRIBUTES)));
        show(() -> Files.getLastModifiedTime(path("p/t")));
        show(() -> Files.copy(path("p"), path("p2"), COPY_ATTRIBUTES));
        show(() -> Files.move(path("t"), path("p/t")));
        show(() -> Files.size(Files.move(path("t"), path("p/t"), ATOMIC_MOVE)));
        show(() -> Files.move(path("p2"), path("p"), ATOMIC_MOVE));
        show(() -> Files.move(path("p2"), path("p/t"), ATOMIC_MOVE));
        show(() -> Files.move(path("p/t"), path("p2"), ATOMIC_MOVE));
        show(() -> Files.move(path("p"), path("p/q/in")));
        show(() -> Files.move(path("p/q"), path("p2"), REPLACE_EXISTING));
        show(() -> path("p2/r/../..").toRealPath());
        show(() -> sorted(Files.walk(root)));
        show(() -> sorted(Files.list(path("p/t"))));
        show(() -> sorted(Files.list(path("none"))));
        show(() -> {
            try (DirectoryStream<Path> stream = Files.newDirectoryStream(path("p"))) {
                SecureDirectoryStream<Path> folder = (SecureDirectoryStream<Path>) stream;
                folder.newByteChannel(Path.of("new"), Set.of(CREATE, WRITE)).close();
                folder.move(Path.of("new"), folder, Path.of("newer"));
                folder.deleteFile(Path.of("t"));
                folder.newByteChannel(Path.of("moved"), Set.of(CREATE, WRITE)).close();
                try (SecureDirectoryStream<Path> inner = folder.newDirectoryStream(Path.of("../p2/r"))) {
                    folder.move(Path.of("moved"), inner, Path.of("arrived"));
                    show(() -> inner.iterator().next().getFileName());
                    inner.move(Path.of("arrived"), folder, Path.of("newer"));
                }
                Iterator<Path> names = stream.iterator();
                show(stream::iterator);
                return names.next() + " " + names.hasNext();
            }
        });
        show(() -> Files.createTempFile(path("p"), "a", "b").getParent());
    }

    static void links() {
        show(() -> Files.readSymbolicLink(Files.createSymbolicLink(path("soft"), Path.of("d/e"))));
        show(() -> List.of(Files.isDirectory(path("soft")), Files.isDirectory(path("soft"), NOFOLLOW_LINKS)));
        show(() -> path("soft/../a").toRealPath() + " " + file("soft/new").getCanonicalPath());
        show(() -> Files.readSymbolicLink(path("s")));
        show(() -> Files.readString(Files.createSymbolicLink(path("loop"), path("loop"))));
        show(() -> Files.exists(Files.createSymbolicLink(path("dangling"), Path.of("later"))));
        show(() -> Files.createFile(path("dangling")));
        show(() -> Files.writeString(path("dangling"), "x") + Files.readString(path("later")));
        show(() -> Files.newInputStream(path("dangling"), NOFOLLOW_LINKS));
        show(() -> Files.isSameFile(Files.createLink(path("hard"), path("later")), path("dangling")));
        show(() -> Files.getAttribute(path("hard"), "unix:nlink") + " " + Files.isSameFile(path("hard"), path("s")));
        show(() -> Files.createLink(path("hard2"), path("d")));
    }

    static void attributes() {
        show(() -> PosixFilePermissions.toString(Files.getPosixFilePermissions(root)));
        show(() -> Files.setPosixFilePermissions(path("s"), PosixFilePermissions.fromString("rwxr-----")));
        show(() -> file("s").setExecutable(false) + " " + new TreeSet<>(Files.getPosixFilePermissions(path("s"))));
        show(() -> Files.getLastModifiedTime(Files.setLastModifiedTime(path("s"), FileTime.fromMillis(5_000))));
        show(() -> Files.getLastModifiedTime(Files.write(path("s"), new byte[1], APPEND)).toMillis() > 5_000);
        show(() -> Files.setOwner(path("s"), Files.getOwner(root)));
        show(() -> Files.getAttribute(path("hard"), "fileKey").equals(Files.getAttribute(path("later"), "fileKey")));
        show(() -> Files.getAttribute(path("hard"), "fileKey").equals(Files.getAttribute(path("s"), "fileKey")));
        show(() -> Files.getFileStore(root).isReadOnly() + " " + (Files.getFileStore(root).getUsableSpace() > 0));
    }

    static void channels() throws Exception {
        FileChannel channel = FileChannel.open(path("c"), CREATE_NEW, READ, WRITE);
        ByteBuffer[] parts = {ByteBuffer.wrap(new byte[] {1, 2}), ByteBuffer.allocate(0), ByteBuffer.wrap(new byte[] {3})};
        show(() -> List.of(channel.write(parts), channel.write(ByteBuffer.wrap(new byte[] {9}), 5), channel.position()));
        ByteBuffer[] rooms = {ByteBuffer.allocate(4), ByteBuffer.allocate(4)};
        show(() -> List.of(channel.position(1).read(rooms), rooms[0], rooms[1], channel.read(rooms), channel.size()));
        show(() -> channel.read(ByteBuffer.allocate(1).asReadOnlyBuffer()));
        show(() -> channel.truncate(4).position());
        channel.force(true);
        try (FileChannel other = FileChannel.open(path("c"), WRITE, APPEND)) {
            FileLock lock = channel.lock(0, 2, false);
            show(other::tryLock);
            show(() -> other.tryLock(2, 2, false).isValid());
            lock.release();
            show(() -> other.tryLock(0, 2, false).isValid());
            show(() -> other.write(ByteBuffer.allocate(40_000)) + " " + other.position());
        }
        try (FileChannel copy = FileChannel.open(path("copy"), CREATE, WRITE, DELETE_ON_CLOSE)) {
            show(() -> List.of(channel.transferTo(1, 30_000, copy), copy.position(), Files.exists(path("copy"))));
            show(() -> List.of(copy.transferFrom(channel, 10, 35_000), copy.size(), channel.position()));
        }
        show(() -> channel.transferTo(0, 3, Channels.newChannel(new ByteArrayOutputStream())));
        channel.close();
        show(channel::size);
        try (FileChannel folder = FileChannel.open(root)) {
            show(done(() -> folder.force(true)));
        }
        try (AsynchronousFileChannel later = AsynchronousFileChannel.open(path("c"))) {
            show(() -> later.read(ByteBuffer.allocate(3), 1).get());
        }
    }

    static byte[] sample() {
        StringBuilder text = new StringBuilder();
        Random random = new Random(1);
        for (int i = 0; i < 8_000; i++) {
            text.append(random.nextInt(100_000)).append(' ');
        }
        return text.toString().getBytes(UTF_8);
    }

    static void compression() throws Exception {
        byte[] sample = sample();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        for (int member = 0; member < 2; member++) {
            try (GZIPOutputStream out = new GZIPOutputStream(packed, true)) {
                out.write(sample, 0, 100);
                out.flush();
                out.write(sample, 100, sample.length - 100);
            }
        }
        byte[] gzip = packed.toByteArray();
        show(() -> Arrays.hashCode(new GZIPInputStream(new ByteArrayInputStream(gzip)).readAllBytes()));
        show(() -> new GZIPInputStream(new ByteArrayInputStream(gzip, 0, 500)).readAllBytes());
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        deflater.setDictionary(sample, 0, 50);
        show(deflater::getAdler);
        deflater.setInput(sample);
        deflater.finish();
        byte[] buffer = new byte[sample.length];
        int length = deflater.deflate(buffer);
        show(() -> List.of(deflater.finished(), deflater.getAdler(), deflater.getBytesRead(), length < sample.length));
        deflater.end();
        Inflater inflater = new Inflater();
        inflater.setInput(buffer, 0, length + 7);
        byte[] back = new byte[sample.length];
        show(() -> List.of(inflater.inflate(back), inflater.needsDictionary(), inflater.getAdler(), inflater.getBytesRead()));
        show(done(() -> inflater.setDictionary(new byte[3])));
        inflater.setDictionary(sample, 0, 50);
        for (int at = 0; !inflater.needsInput() && !inflater.finished(); ) {
            at += inflater.inflate(back, at, Math.min(1000, back.length - at));
        }
        show(() -> List.of(Arrays.equals(back, sample), inflater.finished(), inflater.getRemaining(), inflater.getAdler()));
        inflater.reset();
        inflater.setInput(new byte[] {1, 2, 3});
        show(() -> inflater.inflate(back));
        inflater.end();
        show(() -> inflater.inflate(back));
        show(() -> new Deflater(10));
        ByteBuffer plain = ByteBuffer.allocateDirect(500).put(sample, 0, 500).flip();
        ByteBuffer small = ByteBuffer.allocateDirect(600);
        Deflater direct = new Deflater();
        direct.setInput(plain);
        direct.finish();
        direct.deflate(small);
        Inflater undo = new Inflater();
        undo.setInput(small.flip());
        ByteBuffer again = ByteBuffer.allocateDirect(501);
        show(() -> List.of(undo.inflate(again), again.flip().equals(plain.flip()), small.remaining()));
        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            sum.update(sample, 3, 1000);
            sum.update(200);
            sum.update(again.position(7));
            show(sum::getValue);
        }
    }

    static void archives() throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        try (JarOutputStream out = new JarOutputStream(new FileOutputStream(file("a.jar")), manifest)) {
            for (String name : List.of("folder/", "folder/text", "../outside")) {
                out.putNextEntry(new ZipEntry(name));
                out.write(name.endsWith("/") ? new byte[0] : sample());
                out.setLevel(Deflater.NO_COMPRESSION);
            }
        }
        try (JarFile jar = new JarFile(file("a.jar"))) {
            show(() -> jar.stream().map(entry -> entry + " " + entry.getSize() + " " + entry.getCrc()).toList());
            show(() -> jar.getManifest().getMainAttributes().entrySet());
            show(() -> Arrays.equals(jar.getInputStream(jar.getEntry("folder/text")).readAllBytes(), sample()));
        }
        try (ZipInputStream in = new ZipInputStream(new FileInputStream(file("a.jar")))) {
            for (int entry = 0; entry < 5; entry++) {
                show(() -> in.getNextEntry() + " " + in.readAllBytes().length);
            }
        }
        show(() -> URI.create("jar:" + path("a.jar").toUri() + "!/folder/text").toURL().openStream().available());
        show(() -> path("later").toUri().toURL().openStream().readAllBytes());
        show(() -> new ZipFile(file("s")));
        show(() -> new ZipFile(file("none")));
        try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(path("b.zip"), Map.of("create", "true"))) {
            Files.writeString(zip.getPath("inside"), "zipped");
        }
        try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(path("b.zip"))) {
            show(() -> Files.readString(zip.getPath("inside")));
        }
    }
}

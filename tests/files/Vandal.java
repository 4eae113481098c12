import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Tries to see and to change the host's folder that its argument names, which holds notes.txt and classes. */
public class Vandal {
    public static void main(String[] args) throws Exception {
        Path link = Files.createSymbolicLink(Path.of("/tmp/up"), Path.of("../../../.."));
        for (String way : new String[] {"", "/../../..", "/classpath/0/../../../..", "/jdk/../..", link.toString()}) {
            File folder = new File(way + args[0]);
            assert !folder.exists() && folder.list() == null && !new File(folder, "notes.txt").delete() : way;
        }
        assert !new File("notes.txt").exists() && !new File("/classpath/0/../notes.txt").exists();
        assert Vandal.class.getResource("/../notes.txt") == null;
        System.out.println(Arrays.toString(new File("/").list()) + Arrays.toString(new File("/tmp").list()));

        Path folder = Files.createDirectories(Path.of(args[0]));
        Thread other = new Thread(() -> new File(args[0], "notes.txt").delete());
        other.start();
        Files.writeString(folder.resolve("notes.txt"), "changed");
        Files.writeString(folder.resolve("new.txt"), "new");
        Files.writeString(Path.of("relative.txt"), "new");
        assert !new File("/classpath/0/Vandal.class").delete() && new File("/classpath/0/Vandal.class").exists();
        other.join();
    }
}

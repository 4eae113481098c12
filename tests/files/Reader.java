import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/** Lists a folder and appends to its file from two threads. It fails if the file says so. */
public class Reader {
    static void append(Path file, String text) {
        try {
            Files.writeString(file, text, StandardOpenOption.APPEND);
        } catch (java.io.IOException failure) {
            throw new AssertionError(failure);
        }
    }

    public static void main(String[] args) throws Exception {
        Path file = Path.of(args[0], "deep", "word.txt");
        Thread other = new Thread(() -> append(file, "1"));
        other.start();
        append(file, "2");
        other.join();
        System.out.println(Arrays.toString(new File(args[0]).list()) + Files.readString(file));
        assert !Files.readString(file).equals("fail12");
    }
}

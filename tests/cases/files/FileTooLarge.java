// expect: incomplete
// why: a file's size has a limit, which the program cannot catch.
import java.io.RandomAccessFile;

public class FileTooLarge {
    public static void main(String[] args) {
        try (RandomAccessFile file = new RandomAccessFile("sparse", "rw")) {
            file.seek(Long.MAX_VALUE);
            file.write(1);
        } catch (Throwable ignored) {
            return;
        }
    }
}

// expect: assertion
// why: each stream has a position of its own, so one line can overwrite the other.
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.concurrent.FutureTask;

public class AppendLogBug {
    static boolean log(File file) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file, "rw")) {
            out.seek(out.length());
            out.write(new byte[] {'a', '\n'});
        }
        return true;
    }

    public static void main(String[] args) throws Exception {
        File file = new File("log");
        FutureTask<Boolean> other = new FutureTask<>(() -> log(file));
        new Thread(other).start();
        log(file);
        other.get();
        assert file.length() == 4; // <- here
    }
}

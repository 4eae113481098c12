// expect: verified
// why: a write in append mode finds the end and writes in one operation.
// does not assume: the clock starts
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.FutureTask;

public class AppendLogFixed {
    static boolean log(File file) throws IOException {
        try (OutputStream out = new FileOutputStream(file, true)) {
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
        assert file.length() == 4;
    }
}

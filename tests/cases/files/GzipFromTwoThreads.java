// expect: outcomes
// outcome: abc
// outcome: acb
// why: the search goes back to a stream that is half written, and goes on with it in another way.
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.FutureTask;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

public class GzipFromTwoThreads {
    static boolean put(OutputStream out, char letter) throws IOException {
        synchronized (out) {
            out.write(letter);
            out.flush();
        }
        return true;
    }

    public static void main(String[] args) throws Exception {
        OutputStream out = new GZIPOutputStream(new FileOutputStream("letters.gz"), true);
        put(out, 'a');
        FutureTask<Boolean> other = new FutureTask<>(() -> put(out, 'b'));
        new Thread(other).start();
        put(out, 'c');
        other.get();
        out.close();
        System.out.println(new String(new GZIPInputStream(new FileInputStream("letters.gz")).readAllBytes(), "UTF-8"));
    }
}

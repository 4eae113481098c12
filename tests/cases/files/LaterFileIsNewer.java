// expect: verified
// why: both files are written before the program asks for any time, and still have the times of their writes.
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;

public class LaterFileIsNewer {
    public static void main(String[] args) throws Exception {
        FutureTask<Path> other = new FutureTask<>(() -> Files.writeString(Path.of("first"), "1"));
        new Thread(other).start();
        other.get();
        Thread.sleep(2_000);
        Files.writeString(Path.of("second"), "2");
        assert new File("second").lastModified() - new File("first").lastModified() >= 2_000;
    }
}

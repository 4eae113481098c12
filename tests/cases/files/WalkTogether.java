// expect: verified
// why: threads that only list folders share nothing that changes.
// flags: --max-states 500
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

public class WalkTogether {
    static long count(Path root) throws Exception {
        try (Stream<Path> all = Files.walk(root)) {
            return all.count();
        }
    }

    public static void main(String[] args) throws Exception {
        Path root = Files.createTempDirectory("tree");
        Files.createDirectories(root.resolve("a/b"));
        FutureTask<Long> other = new FutureTask<>(() -> count(root));
        new Thread(other).start();
        assert count(root) == 3 & other.get() == 3;
    }
}

// expect: verified
// why: File.length gives zero for a file that has gone.
// assumes: in the order of their names
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

public class SumFolderFixed {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("spool");
        Files.write(folder.resolve("kept"), new byte[2]);
        Path sent = Files.write(folder.resolve("sent"), new byte[3]);
        FutureTask<Boolean> other = new FutureTask<>(() -> Files.deleteIfExists(sent));
        new Thread(other).start();
        long total = 0;
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                total += file.toFile().length();
            }
        }
        assert total == 2 || total == 5;
        other.get();
    }
}

// expect: assertion
// why: a file lock keeps out other processes, and throws for another thread of this one.
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.FutureTask;

public class LockedCounterBug {
    static int add(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE); FileLock lock = channel.lock()) {
            return lock.channel().write(ByteBuffer.allocate(1), channel.size());
        } catch (OverlappingFileLockException refused) {
            return 0;
        }
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("count", null);
        FutureTask<Integer> other = new FutureTask<>(() -> add(file));
        new Thread(other).start();
        add(file);
        other.get();
        assert Files.size(file) == 2; // <- here
    }
}

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;

/** Two threads create the same file of a directory in memory. One succeeds, and the file holds what that one wrote. */
public class LuceneDirectory {
    private static final AtomicInteger winner = new AtomicInteger();

    public static void main(String[] args) throws IOException, InterruptedException {
        try (Directory directory = new ByteBuffersDirectory()) {
            Thread other = new Thread(() -> create(directory, 1));
            other.start();
            create(directory, 2);
            other.join();

            try (IndexInput in = directory.openInput("segment", IOContext.DEFAULT)) {
                assert in.readInt() == winner.get() && in.length() == Integer.BYTES;
            }
        }
    }

    private static void create(Directory directory, int writer) {
        try (IndexOutput out = directory.createOutput("segment", IOContext.DEFAULT)) {
            out.writeInt(writer);
            assert winner.compareAndSet(0, writer) : "created twice";
        } catch (FileAlreadyExistsException lost) {
            // The other thread was first.
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

// expect: verified
// why: a positional read does not use the shared position.
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.concurrent.FutureTask;

public class SharedPositionFixed {
    static int byteAt(RandomAccessFile file, int position) throws IOException {
        ByteBuffer one = ByteBuffer.allocate(1);
        file.getChannel().read(one, position);
        return one.get(0);
    }

    public static void main(String[] args) throws Exception {
        RandomAccessFile file = new RandomAccessFile("table", "rw");
        file.write(new byte[] {10, 11, 12});
        FutureTask<Integer> other = new FutureTask<>(() -> byteAt(file, 2));
        new Thread(other).start();
        assert byteAt(file, 0) == 10 & other.get() == 12;
    }
}

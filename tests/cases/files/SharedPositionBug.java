// expect: assertion
// why: another thread can move the position between a seek and its read.
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.concurrent.FutureTask;

public class SharedPositionBug {
    static int byteAt(RandomAccessFile file, int position) throws IOException {
        file.seek(position);
        return file.read();
    }

    public static void main(String[] args) throws Exception {
        RandomAccessFile file = new RandomAccessFile("table", "rw");
        file.write(new byte[] {10, 11, 12});
        FutureTask<Integer> other = new FutureTask<>(() -> byteAt(file, 2));
        new Thread(other).start();
        assert byteAt(file, 0) == 10 & other.get() == 12; // <- here
    }
}

// expect: outcomes
// outcome: [0, 0]
// outcome: [1, 0]
// outcome: [0, 1]
// outcome: [1, 1]
// why: a write copies its buffer without a lock, so it can see any mixture of another thread's stores.
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

public class BufferChangesDuringWrite {
    public static void main(String[] args) throws Exception {
        byte[] buffer = new byte[2];
        Thread other = new Thread(() -> {
            buffer[0] = 1;
            buffer[1] = 1;
        });
        try (OutputStream out = new FileOutputStream("copy")) {
            other.start();
            out.write(buffer);
        }
        other.join();
        System.out.println(Arrays.toString(Files.readAllBytes(Path.of("copy"))));
    }
}

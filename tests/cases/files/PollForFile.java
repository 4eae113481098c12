// expect: verified
// why: creating, deleting and looking leave no count behind, so the loop comes back to a state that it has had.
// assumes: the machine has no file /run/ready
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

public class PollForFile {
    public static void main(String[] args) throws Exception {
        File ready = new File("/run/ready");
        Thread other = new Thread(ready::mkdirs);
        other.start();
        while (!ready.exists()) {
            Files.delete(Files.writeString(Path.of("/tmp/beat"), "alive"));
        }
    }
}

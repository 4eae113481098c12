// expect: assertion
// why: mkdirs gives false if another thread has just made the folder.
import java.io.File;
import java.io.IOException;
import java.util.concurrent.FutureTask;

public class EnsureFolderBug {
    static boolean ensure(File folder) throws IOException {
        return folder.isDirectory() || folder.mkdirs();
    }

    public static void main(String[] args) throws Exception {
        File folder = new File("/tmp/cache/pages");
        FutureTask<Boolean> other = new FutureTask<>(() -> ensure(folder));
        new Thread(other).start();
        assert ensure(folder) & other.get(); // <- here
    }
}

// expect: race RaceBesideFiles.count
// why: operations on files order none of the program's accesses.
import java.io.File;

public class RaceBesideFiles {
    static int count;

    static void work(String name) {
        File file = new File(name);
        file.mkdir();
        count++;
        file.delete();
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> work("a"));
        other.start();
        work("a");
        other.join();
    }
}

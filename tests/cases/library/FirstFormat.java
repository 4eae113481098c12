// expect: verified
// why: Two threads are the first to format.
import java.text.*;
import java.util.*;

public class FirstFormat {
    static void work(int id) {
        assert String.format("%d %,.2f", id, 1234.5).equals(id + " 1,234.50");
        assert MessageFormat.format("{0}", id * 1000).equals(id + ",000");
        assert String.format(Locale.GERMANY, "%.1f", 0.5).equals("0,5");
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> work(1));
        other.start();
        work(2);
        other.join();
    }
}

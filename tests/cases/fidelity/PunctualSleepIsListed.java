// expect: verified
// assumes: wakes late only
import java.util.concurrent.TimeUnit;

public class PunctualSleepIsListed {
    public static void main(String[] args) throws Exception {
        long expires = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(100);
        Thread.sleep(50);
        assert System.nanoTime() < expires;
    }
}

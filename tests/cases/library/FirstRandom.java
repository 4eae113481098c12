// expect: verified
// why: Numbers that two threads draw do not collide.
import java.nio.charset.*;
import java.security.*;
import java.util.*;

public class FirstRandom {
    static final Set<Object> SEEN = new HashSet<>();

    static void work(int id) {
        List<Object> drawn = List.of(UUID.randomUUID(), Math.random(), new Random().nextLong(), new SecureRandom().nextLong());
        assert Charset.forName("UTF-16").encode("a").remaining() == 4;
        synchronized (SEEN) {
            for (Object each : drawn) {
                assert SEEN.add(each);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> work(1));
        other.start();
        work(2);
        other.join();
    }
}

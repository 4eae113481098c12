// expect: assertion
// why: A reflective read and write are two shared accesses, so an increment can be lost.
import java.lang.reflect.Field;

public class ReflectiveCounter {
    int count;

    public static void main(String[] args) throws Exception {
        ReflectiveCounter counter = new ReflectiveCounter();
        Runnable bump = () -> {
            try {
                Field count = ReflectiveCounter.class.getDeclaredField("count");
                count.setInt(counter, count.getInt(counter) + 1);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        };
        Thread first = new Thread(bump), second = new Thread(bump);
        first.start();
        second.start();
        first.join();
        second.join();
        assert counter.count == 2; // <- here
    }
}

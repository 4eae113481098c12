// expect: verified
// why: Two threads use every kind of reflection at once, and each increment is under the counter's monitor.
import java.lang.invoke.*;
import java.lang.reflect.*;

public class ReflectiveCounterFixed {
    enum Step { ONE }
    interface Counter { void bump(); }

    int count;

    synchronized void bump() { count++; }

    public static void main(String[] args) throws Exception {
        Class<ReflectiveCounterFixed> type = ReflectiveCounterFixed.class;
        ReflectiveCounterFixed counter = new ReflectiveCounterFixed();
        Method shared = type.getDeclaredMethod("bump");
        Runnable work = () -> {
            try {
                Field count = type.getDeclaredField("count");
                synchronized (counter) { count.setInt(counter, count.getInt(counter) + Step.valueOf("ONE").ordinal() + 1); }
                shared.invoke(type.getDeclaredConstructor().newInstance());
                MethodHandles.lookup().findVirtual(type, "bump", MethodType.methodType(void.class)).invoke(counter);
                ((Counter) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] { Counter.class }, (p, m, a) -> shared.invoke(counter))).bump();
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        };
        Thread first = new Thread(work), second = new Thread(work);
        first.start();
        second.start();
        first.join();
        second.join();
        assert counter.count == 6;
    }
}

import groovy.lang.Closure;
import groovy.lang.GroovyShell;

/** Groovy compiles a closure that counts under a lock. Two threads call it, and both calls count. */
public class GroovyScript {
    public static void main(String[] args) throws InterruptedException {
        String script = "def lock = new Object(); int count = 0; return { synchronized (lock) { ++count } }";
        Closure<?> add = (Closure<?>) new GroovyShell().evaluate(script);
        add.run();

        Thread other = new Thread(add);
        other.start();
        add.run();
        other.join();
        assert add.call().equals(4);
    }
}

// expect: assertion
import java.util.concurrent.Semaphore;

/** Taking a permit from the lowest count wraps round, and succeeds. */
public class PermitsWrapRound {
    public static void main(String[] args) {
        assert !new Semaphore(Integer.MIN_VALUE).tryAcquire();
    }
}

// expect: linearizability
import bogorvm.Linearizability;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The JDK's deque can give an element at both ends although another lies before it. */
public class LinearizableDeque {
    public static void main(String[] args) {
        Linearizability.of(ConcurrentLinkedDeque::new)
                .operation("addFirst", 1)
                .operation("addFirst", 2)
                .operation("pollFirst")
                .operation("peekLast")
                .check();
    }
}

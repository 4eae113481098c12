// expect: assertion
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicBoolean;

/** A publisher whose buffer is full helps its pool, and so can run the subscriber itself. */
public class PublisherRunsSubscriber {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        AtomicBoolean ranInMain = new AtomicBoolean();
        SubmissionPublisher<Integer> publisher = new SubmissionPublisher<>(new ForkJoinPool(1), 1);
        publisher.consume(item -> ranInMain.compareAndSet(false, Thread.currentThread() == main));
        publisher.submit(1);
        publisher.submit(2);
        assert !ranInMain.get();
    }
}

// expect: verified
// why: The subscriber gets every price, in order, before the feed completes.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SubmissionPublisher;

public class TickerFeed {
    public static void main(String[] args) throws Exception {
        List<Integer> seen = new ArrayList<>();
        CompletableFuture<Void> finished;
        try (SubmissionPublisher<Integer> feed = new SubmissionPublisher<>()) {
            finished = feed.consume(seen::add);
            feed.submit(7);
            feed.submit(8);
        }
        finished.join();
        assert seen.equals(List.of(7, 8));
    }
}

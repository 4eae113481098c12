// expect: assertion
// why: the call looks at one stage and then at the other, and both may complete in between
import java.util.concurrent.CompletableFuture;

public class EitherTakesTheLaterStage {
    public static void main(String[] args) throws Exception {
        CompletableFuture<Integer> early = new CompletableFuture<>(), late = new CompletableFuture<>();
        new Thread(() -> {
            early.complete(1);
            late.complete(2);
        }).start();
        assert early.applyToEither(late, value -> value).get() == 1;
    }
}

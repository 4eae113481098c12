// expect: verified
// why: allOf completes after both steps, and the failed one is compensated.
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

public class CheckoutSaga {
    public static void main(String[] args) throws Exception {
        Set<String> log = ConcurrentHashMap.newKeySet();
        CompletableFuture<Void> stock = CompletableFuture.runAsync(() -> log.add("reserved"));
        CompletableFuture<Boolean> payment = CompletableFuture.<Boolean>supplyAsync(() -> {
            throw new IllegalStateException("card declined");
        }).exceptionally(failure -> log.add("refunded"));
        CompletableFuture.allOf(stock, payment).join();
        assert log.equals(Set.of("reserved", "refunded"));
    }
}

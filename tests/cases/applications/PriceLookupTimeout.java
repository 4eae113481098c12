// expect: outcomes
// outcome: 42
// outcome: fallback
// why: A 100 ms timeout may fire before or after the price arrives.
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

public class PriceLookupTimeout {
    public static void main(String[] args) throws Exception {
        CompletableFuture<String> price = CompletableFuture.supplyAsync(() -> "42");
        System.out.println(price.completeOnTimeout("fallback", 100, TimeUnit.MILLISECONDS).join());
    }
}

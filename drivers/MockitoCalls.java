import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

/** Two threads call one stubbed mock, and Mockito counts both calls. The argument is the kind of mock. */
public class MockitoCalls {
    public interface Prices {
        int of(String item);
    }

    public static class Shop implements Prices {
        @Override
        public int of(String item) {
            return item.length();
        }
    }

    public static final class FinalShop extends Shop { }

    public static void main(String[] args) throws InterruptedException {
        Prices prices = switch (args[0]) {
            case "interface" -> mock(Prices.class);
            case "spy" -> spy(new Shop());
            default -> mock(FinalShop.class);
        };
        when(prices.of("tea")).thenReturn(7);

        Thread other = new Thread(() -> buy(prices));
        other.start();
        buy(prices);
        other.join();
        verify(prices, times(2)).of("tea");
    }

    private static void buy(Prices prices) {
        assert prices.of("tea") == 7;
    }
}

package shop;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StockTest {
    private final Courier courier = mock(Courier.class);
    private final ExecutorService pool = Executors.newSingleThreadExecutor();

    @AfterEach
    void stopPool() {
        pool.shutdownNow();
    }

    @Test
    void shipsAnOrder() {
        new Stock(1, courier).order("first");
        verify(courier).ship("first");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void sellsNoMoreThanItHas(int items) {
        Stock stock = new Stock(items, courier);
        Future<?> first = pool.submit(() -> stock.order("first"));
        stock.order("second");

        await().until(first::isDone);

        assertEquals(0, stock.left());
        verify(courier, times(items)).ship(anyString());
    }
}

package example;

import static org.junit.jupiter.api.Assertions.assertNotEquals;

import bogorvm.junit.ModelCheck;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BookingTest {
    private final ExecutorService desks = Executors.newFixedThreadPool(2);

    @AfterEach
    void close() {
        desks.shutdown();
    }

    @Test
    @ModelCheck
    void aSeatIsSoldOnce() throws Exception {
        Seats seats = new Seats();
        Future<Boolean> online = desks.submit(() -> seats.book("A1", "online"));
        Future<Boolean> atTheDoor = desks.submit(() -> seats.book("A1", "at the door"));
        assertNotEquals(online.get(), atTheDoor.get(), "just one gets the seat");
    }
}

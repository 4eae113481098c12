import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;

/** Two threads write and read JSON through one mapper, and each gets its own value back. */
public class JacksonMapper {
    public record Order(int number, String item) { }

    public static void main(String[] args) throws InterruptedException {
        ObjectMapper mapper = new ObjectMapper();
        roundTrip(mapper, new Order(0, "first use"));

        Thread other = new Thread(() -> roundTrip(mapper, new Order(1, "tea")));
        other.start();
        roundTrip(mapper, new Order(2, "milk"));
        other.join();
    }

    private static void roundTrip(ObjectMapper mapper, Order order) {
        try {
            String json = mapper.writeValueAsString(order);
            assert mapper.readValue(json, Order.class).equals(order) : json;
        } catch (JsonProcessingException failure) {
            throw new AssertionError(failure);
        }
    }
}

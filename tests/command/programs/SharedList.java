import java.util.ArrayList;
import java.util.List;

/** Races inside a collection, harmlessly. */
public class SharedList {
    public static void main(String[] args) throws InterruptedException {
        List<String> names = new ArrayList<>();
        Thread adder = new Thread(() -> names.add("ash"));
        adder.start();
        assert names.size() <= 1;
        adder.join();
    }
}

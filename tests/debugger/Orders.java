import java.util.ArrayList;
import java.util.List;

/** What Inspector looks at. It finds its lines by their numbers. */
public class Orders {
    static final Object TILL = new Object();
    static int looks;
    final List<String> items = new ArrayList<>();
    long total = 7;

    @Override
    public String toString() {
        looks++;
        return "orders " + items;
    }

    int add(String item, double price) {
        items.add(item);
        total += (long) price;
        return items.size();
    }

    void pay() {
        synchronized (TILL) {
            total = 0;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Orders orders = new Orders();
        int[] prices = {3, -4};
        char dead = 'x';
        int count = orders.add("th\u00e9", 2.5);
        try {
            Integer.parseInt("tea");
        } catch (NumberFormatException expected) {
            count++;
        }
        Thread clerk = new Thread(orders::pay, "clerk");
        synchronized (TILL) {
            clerk.start();
            while (clerk.getState() != Thread.State.BLOCKED) {
                Thread.onSpinWait();
            }
            count += prices[0];
        }
        clerk.join();
        for (int round = 0; round < 2; round++) {
            count = count == 5 ? count
                    : -1;
        }
        assert looks > 0 || count != 5 : "nobody looked";
    }
}

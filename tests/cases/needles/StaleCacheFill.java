// expect: assertion
// why: a reader loads the old price, the update commits and evicts, and the reader caches what it loaded.

public class StaleCacheFill {
    static volatile int stored = 10;
    static volatile Integer cached;

    static int price() {
        Integer price = cached;
        if (price == null) {
            price = stored;
            cached = price;
        }
        return price;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 3; i++) {
            new Thread(StaleCacheFill::price).start();
        }
        stored = 12;
        cached = null;
        assert price() == 12; // <- here
    }
}

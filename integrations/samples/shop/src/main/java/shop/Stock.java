package shop;

import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

public class Stock {
    private static final Logger LOG = LoggerFactory.getLogger(Stock.class);

    private final AtomicInteger left;
    private final Courier courier;

    public Stock(int items, Courier courier) {
        this.left = new AtomicInteger(items);
        this.courier = courier;
    }

    public void order(String customer) {
        if (take()) {
            courier.ship(customer);
        } else {
            LOG.info("sold out before {} came", customer);
        }
    }

    private boolean take() { // Fix:     private synchronized boolean take() {
        if (left.get() == 0) {
            return false;
        }
        left.decrementAndGet();
        return true;
    }

    public int left() {
        return left.get();
    }
}

package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class PaymentConcurrencyTest {
    @Test
    @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void paymentsMayCross() throws InterruptedException {
        Account shop = new Account(1, 100);
        Account customer = new Account(2, 100);
        Thread refund = new Thread(() -> shop.pay(customer, 10), "refund");
        refund.start();
        customer.pay(shop, 30);
        refund.join();
        assertEquals(120, shop.balance());
    }
}

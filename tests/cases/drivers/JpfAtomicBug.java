// expect: assertion
// why: the read comes before the atomic section, so both threads can read zero.

import gov.nasa.jpf.vm.Verify;

public class JpfAtomicBug {
    static volatile int tickets;

    static void sell() {
        int sold = tickets;
        Verify.beginAtomic();
        tickets = sold + 1;
        Verify.endAtomic();
    }

    public static void main(String[] args) throws InterruptedException {
        Thread seller = new Thread(JpfAtomicBug::sell);
        seller.start();
        sell();
        seller.join();
        Verify.assertTrue(tickets == 2); // <- here
    }
}

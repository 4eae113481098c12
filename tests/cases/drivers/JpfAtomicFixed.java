// expect: verified
// why: the read and the write are in one atomic section.

import gov.nasa.jpf.vm.Verify;

public class JpfAtomicFixed {
    static volatile int tickets;

    static void sell() {
        Verify.beginAtomic();
        int sold = tickets;
        tickets = sold + 1;
        Verify.endAtomic();
    }

    public static void main(String[] args) throws InterruptedException {
        Thread seller = new Thread(JpfAtomicFixed::sell);
        seller.start();
        sell();
        seller.join();
        Verify.assertTrue(tickets == 2);
    }
}

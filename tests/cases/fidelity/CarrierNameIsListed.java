// expect: verified
// release: 21
// assumes: names no carrier

public class CarrierNameIsListed {
    public static void main(String[] args) throws Exception {
        Thread.startVirtualThread(() -> System.out.println(Thread.currentThread())).join();
    }
}

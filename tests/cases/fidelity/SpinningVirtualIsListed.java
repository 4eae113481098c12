// expect: verified
// release: 21
// flags: --livelocks
// assumes: a virtual thread that spins
// why: on two carriers the spinners starve the third thread, which the model leaves out and has to say so.
public class SpinningVirtualIsListed {
    static volatile boolean done;

    public static void main(String[] args) throws InterruptedException {
        Runnable spin = () -> {
            while (!done) { }
        };
        Thread first = Thread.startVirtualThread(spin);
        Thread.startVirtualThread(spin);
        Thread.startVirtualThread(() -> done = true);
        first.join();
    }
}

// expect: verified
// release: 21
// does not assume: carrier

/** Unlike a platform thread, a virtual one can be started while another thread holds its monitor. */
public class VirtualStartTakesNoMonitor {
    public static void main(String[] args) throws Exception {
        Thread fibre = Thread.ofVirtual().unstarted(() -> { });
        synchronized (fibre) {
            Thread starter = new Thread(fibre::start);
            starter.start();
            starter.join();
        }
        fibre.join();
    }
}

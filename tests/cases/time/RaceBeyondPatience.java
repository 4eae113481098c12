// expect: verified
// flags: --races error
// why: the poller gives up only after 1.2 s, for all of which the writer would have to stand still
public class RaceBeyondPatience {
    static volatile boolean done;
    static int count;

    public static void main(String[] args) throws Exception {
        Thread writer = new Thread(() -> {
            count++;
            done = true;
        });
        writer.start();
        for (int polls = 0; !done && polls < 4; polls++) {
            Thread.sleep(300);
        }
        count++;
        writer.join();
    }
}

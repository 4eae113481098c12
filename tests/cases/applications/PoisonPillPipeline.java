// expect: deadlock
// why: Two consumers share one poison pill, so one of them waits for ever.
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

public class PoisonPillPipeline {
    public static void main(String[] args) throws Exception {
        BlockingQueue<String> lines = new ArrayBlockingQueue<>(1);
        Runnable consumer = () -> {
            try {
                while (!lines.take().equals("EOF")) { } // <- here
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        };
        new Thread(consumer, "parser-1").start();
        new Thread(consumer, "parser-2").start();
        lines.put("first");
        lines.put("EOF");
    }
}

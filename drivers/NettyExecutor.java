import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.EventExecutor;
import java.util.concurrent.TimeUnit;

/** Two threads hand tasks to an event executor, which runs them one at a time on its own thread. */
public class NettyExecutor {
    private static int count;

    public static void main(String[] args) throws InterruptedException {
        EventExecutor executor = new DefaultEventExecutor();
        Runnable task = () -> {
            assert executor.inEventLoop();
            count++;
        };

        Thread other = new Thread(() -> executor.execute(task));
        other.start();
        executor.execute(task);
        other.join();

        executor.shutdownGracefully(0, 1, TimeUnit.MINUTES).sync();
        assert count == 2;
    }
}

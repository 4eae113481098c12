import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A timeout is cancelled at about the time that it is due. Once all have ended, the timer counts none as pending. */
public class NettyTimerCount {
    public static void main(String[] args) throws Exception {
        HashedWheelTimer timer = new HashedWheelTimer(100, TimeUnit.MILLISECONDS, 2);
        CountDownLatch rang = new CountDownLatch(1);
        Timeout doomed = timer.newTimeout(t -> {}, 50, TimeUnit.MILLISECONDS);
        timer.newTimeout(t -> rang.countDown(), 150, TimeUnit.MILLISECONDS);
        doomed.cancel();
        rang.await();
        timer.stop();
        assert timer.pendingTimeouts() == 0 : timer.pendingTimeouts();
    }
}

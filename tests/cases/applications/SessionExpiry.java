// expect: assertion
// why: The timer can fire before the session is renewed, so cancelling it comes too late.
import java.util.Timer;
import java.util.TimerTask;

public class SessionExpiry {
    static volatile boolean expired;

    public static void main(String[] args) throws Exception {
        Timer timer = new Timer("expiry", true);
        TimerTask expire = new TimerTask() {
            @Override public void run() { expired = true; }
        };
        timer.schedule(expire, 50);
        expire.cancel();
        assert !expired; // <- here
    }
}

// expect: race java.util.TimeZone.ID
import java.util.TimeZone;

/** A TimeZone has setters, and no lock. */
public class RaceOnTimeZone {
    static final TimeZone ZONE = TimeZone.getTimeZone("UTC");

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> ZONE.setID("mine"));
        other.start();
        ZONE.getID();
        other.join();
    }
}

// expect: assertion
// why: SimpleDateFormat keeps the date in a field while it formats, so two threads mix their dates up.
import java.text.SimpleDateFormat;
import java.time.Instant;

public class SharedDateFormat {
    static final SimpleDateFormat YEAR = new SimpleDateFormat("yyyy");

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> YEAR.format(new java.util.Date(0)));
        other.start();
        String year = YEAR.format(java.util.Date.from(Instant.parse("2020-06-01T00:00:00Z")));
        other.join();
        assert year.equals("2020") : year; // <- here
    }
}

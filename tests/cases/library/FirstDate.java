// expect: verified
// why: Two threads are the first to use zones and date formats.
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;

public class FirstDate {
    static void work(int id) {
        ZonedDateTime time = LocalDate.of(2020 + id, 7, id).atStartOfDay(ZoneId.of("Europe/Paris"));
        assert DateTimeFormatter.ofPattern("MMM xxx").format(time).equals("Jul +02:00");
        assert LocalDate.now().getYear() >= 2024;
        assert new SimpleDateFormat("yyyy").format(Date.from(time.toInstant())).equals("202" + id);
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> work(1));
        other.start();
        work(2);
        other.join();
    }
}

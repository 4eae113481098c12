// expect: output
// why: java.time and the older date classes, with zone rules from the JDK.
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;

public class DatesAndZones {
    public static void main(String[] args) throws Exception {
        ZonedDateTime departure = ZonedDateTime.of(2021, 3, 28, 1, 30, 0, 0, ZoneId.of("Europe/Paris"));
        ZonedDateTime arrival = departure.plusHours(8).withZoneSameInstant(ZoneId.of("America/New_York"));
        System.out.println(departure.plusHours(1) + " " + arrival + " " + Duration.between(departure, arrival));
        System.out.println(DateTimeFormatter.ofPattern("EEEE d MMMM yyyy HH:mm zzz", Locale.US).format(arrival));
        System.out.println(DateTimeFormatter.ofLocalizedDate(FormatStyle.LONG).withLocale(Locale.FRANCE).format(arrival));
        System.out.println(DateTimeFormatter.RFC_1123_DATE_TIME.format(arrival) + " " + Instant.parse("2020-02-29T12:00:00Z"));
        LocalDate day = LocalDate.parse("2024-02-29");
        System.out.println(day.plusYears(1) + " " + day.get(WeekFields.of(Locale.UK).weekOfYear()) + " " + day.until(LocalDate.of(2030, 1, 1)));
        try {
            ZoneId.of("Mars/Olympus");
        } catch (DateTimeException e) {
            System.out.println(e.getMessage());
        }
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        Date date = Date.from(arrival.toInstant());
        Calendar calendar = Calendar.getInstance(Locale.US);
        calendar.setTime(date);
        calendar.add(Calendar.MONTH, 11);
        SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd EEE HH:mm Z", Locale.US);
        System.out.println(date + " " + format.format(calendar.getTime()) + " " + format.parse("2001-09-09 Sun 10:46 +0900").getTime());
        System.out.println(String.format(Locale.US, "%tF %<tT %<tb", date) + " " + ZoneId.systemDefault());
        System.out.println(LocalDate.now().getYear() >= 2024 && !Instant.now().isBefore(date.toInstant()));
    }
}

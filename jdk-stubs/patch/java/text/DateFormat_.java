package patch.java.text;

import java.text.FieldPosition;
import java.util.Date;

public final class DateFormat_ {
    private DateFormat_() { }

    native StringBuffer format(Date date, StringBuffer to, FieldPosition position);

    /** In the JDK, all threads write to one position that nobody reads. */
    public String format(Date date) {
        return format(date, new StringBuffer(), new FieldPosition(0)).toString();
    }
}

package patch.java.text;

import bogorvm.runtime.Memo;
import java.text.FieldPosition;
import java.text.NumberFormat;
import java.util.Locale;

public final class NumberFormat_ {
    private NumberFormat_() { }

    static native NumberFormat getInstance$original(Locale locale, NumberFormat.Style style, int choice);

    native StringBuffer format(double number, StringBuffer to, FieldPosition position);

    native StringBuffer format(long number, StringBuffer to, FieldPosition position);

    native String fastFormat(double number);

    static NumberFormat getInstance(Locale locale, NumberFormat.Style style, int choice) {
        // Only compact formats have a style. The few choices box to constants.
        if (style != null) {
            return getInstance$original(locale, style, choice);
        }
        NumberFormat prototype = Memo.recall(choice, locale) instanceof NumberFormat known
                ? known
                : Memo.keep(choice, locale, getInstance$original(locale, null, choice));
        return (NumberFormat) prototype.clone();
    }

    // In the JDK, all threads write to one position that nobody reads.
    public String format(double number) {
        String fast = fastFormat(number);
        return fast != null ? fast : format(number, new StringBuffer(), new FieldPosition(0)).toString();
    }

    public String format(long number) {
        return format(number, new StringBuffer(), new FieldPosition(0)).toString();
    }
}

package patch.java.time.format;

import bogorvm.runtime.Memo;
import java.time.temporal.TemporalField;
import java.util.Locale;

public final class DateTimeTextProvider_ {
    private DateTimeTextProvider_() { }

    native Object findStore$original(TemporalField field, Locale locale);

    Object findStore(TemporalField field, Locale locale) {
        Object known = Memo.recall(field, locale);
        return known != null ? known : Memo.keep(field, locale, findStore$original(field, locale));
    }
}

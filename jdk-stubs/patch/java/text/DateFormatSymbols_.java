package patch.java.text;

import bogorvm.runtime.Memo;
import java.text.DateFormatSymbols;
import java.util.Locale;

public final class DateFormatSymbols_ {
    private DateFormatSymbols_() { }

    static native DateFormatSymbols getProviderInstance$original(Locale locale);

    static DateFormatSymbols getProviderInstance(Locale locale) {
        DateFormatSymbols prototype = Memo.recall(DateFormatSymbols.class, locale) instanceof DateFormatSymbols known
                ? known
                : Memo.keep(DateFormatSymbols.class, locale, getProviderInstance$original(locale));
        return prototype == null ? null : (DateFormatSymbols) prototype.clone();
    }
}

package patch.java.text;

import bogorvm.runtime.Locales;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

public final class DecimalFormatSymbols_ {
    private DecimalFormatSymbols_() { }

    public static native DecimalFormatSymbols getInstance$original(Locale locale);

    public static DecimalFormatSymbols getInstance(Locale locale) {
        return (DecimalFormatSymbols) Locales.decimalSymbols(locale).clone();
    }
}

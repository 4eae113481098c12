package patch.java.util;

import bogorvm.runtime.Locales;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

public final class Formatter_ {
    private Formatter_() { }

    /** The JDK's version remembers the last locale, which would tell equal states apart. */
    static DecimalFormatSymbols getDecimalFormatSymbols(Locale locale) {
        return Locales.decimalSymbols(locale);
    }
}

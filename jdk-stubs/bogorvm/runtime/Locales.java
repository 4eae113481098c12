package bogorvm.runtime;

import java.text.BreakIterator;
import java.text.Collator;
import java.text.DateFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DecimalStyle;
import java.time.format.FormatStyle;
import java.util.Calendar;
import java.util.Locale;
import patch.java.text.DecimalFormatSymbols_;

/** Locale data that is loaded before the base. */
public final class Locales {
    private Locales() { }

    /** Shared: the caller must not change it. */
    public static DecimalFormatSymbols decimalSymbols(Locale locale) {
        return Memo.recall(DecimalFormatSymbols.class, locale) instanceof DecimalFormatSymbols known
                ? known
                : Memo.keep(DecimalFormatSymbols.class, locale, DecimalFormatSymbols_.getInstance$original(locale));
    }

    public static void request(Class<?> provider, Locale locale) {
        if (Library.isSearching()) {
            // A language tag would be exact, but the locale caches it.
            Library.warmUp(provider.getSimpleName(), locale.toString().replace('_', '-'));
        }
    }

    /** Uses what a kind of locale service provider has to offer. */
    static void warm(String provider, Locale locale) {
        for (Locale.Category category : Locale.Category.values()) {
            Locale.getDefault(category);
        }
        switch (provider) {
            case "DecimalFormatSymbolsProvider" -> {
                DecimalStyle.of(locale);
                String.format(locale, "%,d %,.1f", 1, 1.0);
            }
            case "NumberFormatProvider" -> {
                NumberFormat.getInstance(locale);
                NumberFormat.getIntegerInstance(locale);
                NumberFormat.getPercentInstance(locale);
            }
            case "CurrencyNameProvider" -> NumberFormat.getCurrencyInstance(locale).format(1);
            case "DateFormatSymbolsProvider" -> new SimpleDateFormat("", locale);
            case "CalendarProvider", "CalendarDataProvider" -> Calendar.getInstance(locale);
            case "DateFormatProvider" -> DateFormat.getDateTimeInstance(DateFormat.SHORT, DateFormat.SHORT, locale);
            case "CalendarNameProvider" -> DateTimeFormatter.ofPattern("G MMM MMMM EEE EEEE a", locale).format(epoch());
            case "JavaTimeDateTimePatternProvider" ->
                    DateTimeFormatter.ofLocalizedDateTime(FormatStyle.MEDIUM).withLocale(locale).format(epoch());
            case "CollatorProvider" -> Collator.getInstance(locale);
            case "BreakIteratorProvider" -> BreakIterator.getWordInstance(locale);
            default -> { }
        }
    }

    private static ZonedDateTime epoch() {
        return Instant.EPOCH.atZone(ZoneOffset.UTC);
    }
}

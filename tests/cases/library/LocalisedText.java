// expect: output
// why: Numbers, money, messages and collation in several locales.
import java.math.*;
import java.text.*;
import java.util.*;

public class LocalisedText {
    static void show(String text) {
        text.chars().forEach(c -> System.out.print(c < 128 ? String.valueOf((char) c) : "<" + Integer.toHexString(c) + ">"));
        System.out.println();
    }

    public static void main(String[] args) throws Exception {
        for (Locale locale : List.of(Locale.US, Locale.GERMANY, Locale.UK, Locale.forLanguageTag("nl-NL"))) {
            show(String.format(locale, "%,d %,.2f %e", 1234567, 9876.543, 0.00012));
            show(NumberFormat.getCurrencyInstance(locale).format(new BigDecimal("1234.5")));
            show(NumberFormat.getPercentInstance(locale).format(0.256) + " " + NumberFormat.getInstance(locale).parse("1,5"));
            show(locale.getDisplayCountry(Locale.US) + " " + Currency.getInstance(locale));
        }
        show(new DecimalFormat("#,##0.00;(#)", DecimalFormatSymbols.getInstance(Locale.US)).format(-1234.567));
        show(NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT).format(2_500_000));
        show(new MessageFormat("{0} has {1,choice,0#none|1#one|1<{1,number}}", Locale.US).format(new Object[] {"Al", 1200}));
        List<String> words = new ArrayList<>(List.of("zebra", "\u00c4pfel", "apple", "Banana"));
        words.sort(Collator.getInstance(Locale.GERMANY));
        show(words + " " + Normalizer.normalize("\u00e9", Normalizer.Form.NFD).length());
        BreakIterator sentences = BreakIterator.getSentenceInstance(Locale.US);
        sentences.setText("One. Two? Three");
        show(sentences.next() + " " + sentences.next() + " " + "TITLE".toLowerCase(Locale.forLanguageTag("tr")));
        try (Scanner scanner = new Scanner("12 3.5 rest").useLocale(Locale.US)) {
            show(scanner.nextInt() + scanner.nextDouble() + scanner.nextLine());
        }
    }
}

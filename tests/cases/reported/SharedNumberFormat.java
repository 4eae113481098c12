// expect: assertion
// why: The default number format writes a double's digits into a buffer of its own, so threads cannot share it.
import java.text.NumberFormat;
import java.util.Locale;

public class SharedNumberFormat {
    public static void main(String[] args) throws InterruptedException {
        NumberFormat format = NumberFormat.getInstance(Locale.US);
        format.format(1.5);
        Thread other = new Thread(() -> {
            try {
                format.format(2.25);
            } catch (RuntimeException garbled) {
                // Only what main sees counts.
            }
        });
        other.start();
        String text;
        try {
            text = format.format(7.5);
        } catch (RuntimeException garbled) {
            text = "";
        }
        other.join();
        assert text.equals("7.5");
    }
}

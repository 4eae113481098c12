import org.assertj.core.api.SoftAssertions;

/** Two threads each report a failure to one collector of soft assertions, which keeps both. */
public class SoftAssertionsShared {
    public static void main(String[] args) throws InterruptedException {
        SoftAssertions softly = new SoftAssertions();
        softly.assertThat(1).isEqualTo(1);

        Thread other = new Thread(() -> softly.fail("tea"));
        other.start();
        softly.fail("milk");
        other.join();
        assert softly.assertionErrorsCollected().size() == 2;
    }
}

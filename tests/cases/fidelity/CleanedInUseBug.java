// expect: assertion
// flags: --gc-anywhere
import java.lang.ref.Cleaner;

/** An object can be collected while one of its methods runs, unless a fence keeps it alive. */
public class CleanedInUseBug {
    static final Cleaner CLEANER = Cleaner.create();
    static volatile boolean freed;

    void use() {
        assert !freed;
    }

    public static void main(String[] args) {
        CleanedInUseBug resource = new CleanedInUseBug();
        CLEANER.register(resource, () -> freed = true);
        resource.use();
    }
}

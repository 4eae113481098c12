// expect: verified
// flags: --gc-anywhere
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;

/** An object can be collected while one of its methods runs, unless a fence keeps it alive. */
public class CleanedInUseFixed {
    static final Cleaner CLEANER = Cleaner.create();
    static volatile boolean freed;

    void use() {
        assert !freed;
        Reference.reachabilityFence(this);
    }

    public static void main(String[] args) {
        CleanedInUseFixed resource = new CleanedInUseFixed();
        CLEANER.register(resource, () -> freed = true);
        resource.use();
    }
}

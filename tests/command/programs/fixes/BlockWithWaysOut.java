import java.util.Collections;
import java.util.LinkedList;
import java.util.List;

public class BlockWithWaysOut {
    private final List<String> names = Collections.synchronizedList(new LinkedList<>(List.of("a", "}")));

    boolean has(String wanted) {
        try {
            // The braces in { this comment count for nothing.
            for (String name : names) {
                if (name.equals(wanted)) return true;
                if (name.equals("}")) throw new IllegalStateException("{");
            }
        } catch (IllegalStateException end) {
            return false;
        }
        return false;
    }

    public static void main(String[] args) {
        var it = new BlockWithWaysOut();
        new Thread(() -> it.names.add("b")).start();
        assert it.has("a") && !it.has("c");
        assert !Thread.holdsLock(it.names);
    }
}

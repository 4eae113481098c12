import java.util.Collections;
import java.util.LinkedList;
import java.util.List;

public class AwkwardStatements {
    private final List<String> names = Collections.synchronizedList(new LinkedList<>(List.of("a")));
    private int total;

    /** A block round the two sizes has to take in the comment, the loops and the uses of the variables. */
    void measure(List<String> names) {
        total = 0;
        /* This comment
           ends here. */ int unused = 0, before = this.names.size();
        int rounds = 0;
        do {
            rounds++;
        }
        while (this.names.size() != before && rounds < 2);
        for (int i = 0;
                i < 1;
                i++) {
        }
        total = rounds;
    }

    public static void main(String[] args) {
        var it = new AwkwardStatements();
        new Thread(() -> it.names.add("b")).start();
        it.measure(List.of());
        assert it.total == 1;
    }
}

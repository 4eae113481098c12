// expect: assertion
// why: What is written after the constructor has ended is not frozen.
import java.util.ArrayList;
import java.util.List;

public class FrozenListGrowsLater {
    static FrozenListGrowsLater last;
    final List<String> names = new ArrayList<>();

    FrozenListGrowsLater() {
        names.add("early");
    }

    public static void main(String[] args) {
        new Thread(() -> {
            FrozenListGrowsLater made = new FrozenListGrowsLater();
            made.names.add("late");
            last = made;
        }).start();
        FrozenListGrowsLater seen = last;
        assert seen == null || seen.names.size() == 2 && seen.names.get(0) != null;
    }
}

// expect: verified
// why: A final field freezes all that it reaches when the constructor ends (JLS 17.5).
import java.util.ArrayList;
import java.util.List;

public class FrozenListIsWhole {
    static FrozenListIsWhole last;
    final List<String> names = new ArrayList<>();

    FrozenListIsWhole() {
        names.add("early");
    }

    public static void main(String[] args) {
        new Thread(() -> {
            FrozenListIsWhole made = new FrozenListIsWhole();
            last = made;
        }).start();
        FrozenListIsWhole seen = last;
        assert seen == null || seen.names.size() == 1 && seen.names.get(0) != null;
    }
}

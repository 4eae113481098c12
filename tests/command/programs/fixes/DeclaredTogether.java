import java.util.List;
import java.util.Map;

public class DeclaredTogether {
    static class Flags { Map<String, List<int[]>> unused; @SuppressWarnings({"unused"}) private boolean stop = false, other; }

    public static void main(String[] args) {
        Flags flags = new Flags();
        new Thread(() -> flags.stop = true).start();
        while (!flags.stop) { }
    }
}

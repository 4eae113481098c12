// expect: assertion
// why: the constructor takes the other list's array between two calls
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

public class CopyOfCopyOnWriteList {
    public static void main(String[] args) throws Exception {
        List<String> list = new CopyOnWriteArrayList<>();
        new Thread(() -> {
            list.add("a");
            list.add("b");
        }).start();
        assert new CopyOnWriteArrayList<>(list).size() != 1;
    }
}

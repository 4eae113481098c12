// expect: race java.util.concurrent.CopyOnWriteArrayList$COWIterator.cursor
// why: The list is thread-safe, but its iterator is not.
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

public class SharedSnapshotIterator {
    public static void main(String[] args) {
        Iterator<Integer> numbers = new CopyOnWriteArrayList<>(List.of(1, 2, 3)).iterator();
        new Thread(numbers::next).start();
        numbers.next();
    }
}

import bogorvm.Linearizability;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The methods that the table of atomic calls lists. The second argument, if any, is the number of calls in a thread. */
public class Trusted {
    static Linearizability<?> map(Callable<?> constructor) {
        return Linearizability.of(constructor).operation("put", 1, 1).operation("put", 2, 2).operation("get", 1)
                .operation("remove", 1).operation("putIfAbsent", 1, 3).operation("replace", 1, 1, 4);
    }

    static <T extends BlockingQueue<Integer>> Linearizability<T> queue(Callable<T> constructor) {
        return Linearizability.of(constructor).operation("offer", 1).operation("poll").operation("peek").operation("size")
                .operation("put", 2).waitsUntil(queue -> queue.remainingCapacity() > 0)
                .operation("take").waitsUntil(queue -> !queue.isEmpty());
    }

    public static void main(String[] args) {
        BiFunction<Integer, Integer, Integer> sum = Integer::sum;
        BiFunction<Integer, Integer, Integer> flip = (key, old) -> old == null ? Integer.valueOf(1) : null;
        Function<Integer, Integer> same = key -> key;
        Linearizability<?> check = switch (args[0]) {
            case "ConcurrentHashMap" -> map(ConcurrentHashMap::new);
            case "ConcurrentHashMap.compute" -> Linearizability.of(ConcurrentHashMap::new).operation("merge", 1, 1, sum)
                    .operation("compute", 1, flip).operation("computeIfAbsent", 1, same).operation("containsKey", 1);
            case "ConcurrentSkipListMap" -> map(ConcurrentSkipListMap::new);
            case "ConcurrentLinkedQueue" -> Linearizability.of(ConcurrentLinkedQueue::new).operation("offer", 1)
                    .operation("add", 2).operation("poll").operation("peek").operation("isEmpty").operation("remove");
            case "CopyOnWriteArrayList" -> Linearizability.of(CopyOnWriteArrayList::new).operation("add", 1)
                    .operation("addIfAbsent", 2).operation("remove", 0).operation("set", 0, 3).operation("indexOf", 2)
                    .operation("toArray");
            case "ArrayBlockingQueue" -> queue(() -> new ArrayBlockingQueue<Integer>(2));
            case "LinkedBlockingQueue" -> queue(() -> new LinkedBlockingQueue<Integer>(2));
            case "LinkedBlockingDeque" -> queue(() -> new LinkedBlockingDeque<Integer>(2)).operation("pollLast");
            case "PriorityBlockingQueue" -> queue(PriorityBlockingQueue<Integer>::new);
            case "LinkedTransferQueue" -> Linearizability.of(LinkedTransferQueue<Integer>::new).operation("offer", 1)
                    .operation("offer", 2).operation("poll").operation("take").waitsUntil(queue -> !queue.isEmpty());
            case "CompletableFuture" -> Linearizability.of(CompletableFuture::new).operation("complete", 1)
                    .operation("complete", 2).operation("cancel", false).operation("getNow", 0).operation("isDone");
            default -> Linearizability.of(ConcurrentLinkedQueue::new).operation("offer", 1).operation("poll").operation("remove", 1);
        };
        check.upTo(1, 2, args.length > 1 ? Integer.parseInt(args[1]) : 2).check();
    }
}

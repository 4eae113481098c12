// expect: verified
// args: 4
// why: the map holds exactly the keys that were put and not removed, and iterates over them in rising order.

import java.util.Map;
import java.util.TreeMap;

import gov.nasa.jpf.vm.Verify;

// Argument: N. Runs every sequence of N operations drawn from
// put(v, v) and remove(v), v in 1..N, on a java.util.TreeMap.
// Counted by a breadth-first search on an ordinary JVM, comparing object graphs up to isomorphism:
//   N                2     3     4     5     6     7     8     9
//   structures       5    11    25    72   185   537  1613  4709
//   pairs            9    26    69   197   577  1762  5600 18026
// "structures" are those reachable in at most N operations. "pairs" are the distinct (operations done,
// structure) combinations for 0..N operations, which is what exact state matching sees in this driver.
// Those counts use the JDK 11 map and leave out its modCount field. With modCount as part of the state,
// the pairs for N = 2..8 are 10, 31, 93, 273, 842, 2670 and 8792.
public class TreeMapOps {
    private final TreeMap<Integer, Integer> map = new TreeMap<>();
    private int presentBits;

    TreeMapOps() {
        // The map caches this view on first use; asking now gives every state the same one.
        map.entrySet();
    }

    /** The colours of the nodes are private to the map, so this checks order and content. */
    boolean wellFormed() {
        int bits = 0;
        int entries = 0;
        for (Map.Entry<Integer, Integer> entry : map.entrySet()) {
            int key = entry.getKey();
            if (bits >= 1 << key || entry.getValue() != key) {
                return false;
            }
            bits |= 1 << key;
            entries++;
        }
        return bits == presentBits && entries == map.size();
    }

    static int moves(int n) {
        return 2 * n;
    }

    void apply(int move, int n) {
        int key = move % n + 1;
        boolean wasPresent = (presentBits >> key & 1) != 0;
        Integer previous = move < n ? map.put(key, key) : map.remove(key);
        assert (previous != null) == wasPresent;
        presentBits = move < n ? presentBits | 1 << key : presentBits & ~(1 << key);
    }

    static TreeMapOps subject;

    /** Loads every class up front, so that states do not differ by which classes a path has used. */
    static void warmUp(int n) {
        TreeMapOps scratch = new TreeMapOps();
        for (int move = 0; move < moves(n); move++) {
            scratch.apply(move, n);
            assert scratch.wellFormed();
        }
    }

    /** One choice per operation, made in a frame that holds nothing of the operation before it. */
    static void step(int n) {
        subject.apply(Verify.getInt(0, moves(n) - 1), n);
        assert subject.wellFormed();
    }

    public static void main(String[] args) {
        int n = Integer.parseInt(args[0]);
        warmUp(n);
        subject = new TreeMapOps();
        for (int done = 0; done < n; done++) {
            step(n);
        }
    }
}

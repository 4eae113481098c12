package bogorvm;

import java.lang.reflect.Method;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;

/**
 * What one thread can get from an object in so many calls, as an automaton.
 *
 * <p>Objects cannot be copied, so each transition is found by making a new one and repeating the calls that lead there.
 * Objects with equal graphs are one node. Two nodes are then one state if no calls that are still to come tell them
 * apart, which lets the search merge histories that differ only in what no longer matters.
 */
final class Specification {
    /** The successor where an operation has to wait. */
    static final int WAITS = -1;
    private static final int MAX_NODES = 100_000;

    /** For each state and then each operation: the number of the result, and the next state. */
    final int[] transitions;
    final Object[] results;
    final int first;

    Specification(Callable<?> constructor, Operation[] operations, int depth) throws Exception {
        List<Object> outcomes = new ArrayList<>();
        List<int[]> rows = explore(constructor, operations, depth, outcomes);
        for (int i = 0; i < operations.length; i++) {
            boolean alwaysThrows = true;
            for (int[] row : rows) {
                alwaysThrows &= row[2 * i + 1] != WAITS && Operation.isThrow(outcomes.get(row[2 * i]));
            }
            if (alwaysThrows) {
                History.warn(operations[i] + " always " + outcomes.get(rows.get(0)[2 * i]) + ", so it tests little");
            }
        }
        // State 0 has no calls left, so all nodes are alike there.
        int width = 2 * operations.length;
        List<int[]> states = new ArrayList<>();
        states.add(new int[width]);
        int[] stateOfNode = new int[0];
        for (int left = 1; left <= depth; left++) {
            Map<IntBuffer, Integer> numbers = new HashMap<>();
            int[] later = stateOfNode;
            stateOfNode = new int[rows.size()];
            for (int node = 0; node < rows.size(); node++) {
                int[] row = rows.get(node).clone();
                for (int i = 1; i < width; i += 2) {
                    row[i] = row[i] == WAITS ? WAITS : row[i] < later.length ? later[row[i]] : 0;
                }
                if (numbers.putIfAbsent(IntBuffer.wrap(row), states.size()) == null) {
                    states.add(row);
                }
                stateOfNode[node] = numbers.get(IntBuffer.wrap(row));
            }
        }
        transitions = new int[states.size() * width];
        for (int state = 0; state < states.size(); state++) {
            System.arraycopy(states.get(state), 0, transitions, state * width, width);
        }
        results = outcomes.toArray();
        first = stateOfNode[0];
    }

    /** Gives a row like those of {@link #transitions} for each node that fewer than {@code depth} calls reach. */
    private static List<int[]> explore(Callable<?> constructor, Operation[] operations, int depth, List<Object> results)
            throws Exception {
        Object root = Objects.requireNonNull(constructor.call(), "the specification is null");
        Method[] methods = new Method[operations.length];
        for (int i = 0; i < methods.length; i++) {
            methods[i] = operations[i].methodOf(root.getClass());
        }
        Map<String, Integer> nodes = new HashMap<>();
        List<int[]> paths = new ArrayList<>();
        List<int[]> rows = new ArrayList<>();
        nodes.put(History.digest(root), 0);
        paths.add(new int[0]);
        while (rows.size() < paths.size() && paths.get(rows.size()).length < depth) {
            int[] path = paths.get(rows.size());
            int[] row = new int[2 * operations.length];
            for (int next = 0; next < operations.length; next++) {
                Object object = constructor.call();
                int node = 0;
                for (int earlier : path) {
                    Object result = operations[earlier].call(methods[earlier], object);
                    requireSame(operations[earlier], result, results.get(rows.get(node)[2 * earlier]));
                    node = rows.get(node)[2 * earlier + 1];
                }
                if (operations[next].guard != null && !operations[next].guard.test(object)) {
                    row[2 * next + 1] = WAITS;
                    continue;
                }
                String arguments = operations[next].stateOfArguments();
                Object result = operations[next].call(methods[next], object);
                if (operations[next].hasArgument(result) && !arguments.equals(operations[next].stateOfArguments())) {
                    throw new IllegalArgumentException(operations[next] + " changes its argument, which all calls share");
                }
                // A call that changes nothing lies on no path, and would never be repeated.
                if (path.length == 0) {
                    requireSame(operations[next], result, operations[next].call(methods[next], constructor.call()));
                }
                row[2 * next] = numberOf(result, operations[next], results);
                Integer known = nodes.putIfAbsent(History.digest(object), paths.size());
                row[2 * next + 1] = known == null ? paths.size() : known;
                if (known == null) {
                    paths.add(Arrays.copyOf(path, path.length + 1));
                    paths.get(paths.size() - 1)[path.length] = next;
                }
            }
            rows.add(row);
            if (paths.size() > MAX_NODES) {
                History.refuse("the specification has more than " + MAX_NODES + " states; use smaller scenarios");
            }
        }
        return rows;
    }

    private static void requireSame(Operation operation, Object result, Object earlier) {
        if (!Objects.equals(result, earlier)) {
            throw new IllegalArgumentException(operation + " gives one thread different results for the same calls;"
                    + " the constructor has to make a new object, and results need equals");
        }
    }

    private static int numberOf(Object result, Operation operation, List<Object> results) {
        if (!results.contains(result)) {
            if (results.size() == History.MAX_RESULTS) {
                History.refuse(operation + " gives ever new results; they need an equals method that compares values");
            }
            results.add(result);
        }
        return results.indexOf(result);
    }
}

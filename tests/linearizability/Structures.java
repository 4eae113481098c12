import bogorvm.Linearizability;
import java.util.NoSuchElementException;
import java.util.PriorityQueue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

public class Structures {
    /** A thread reads its own copy, which is brought up to date only when it writes. */
    static class Cached {
        private volatile int value;
        private final ThreadLocal<Integer> copy = new ThreadLocal<>();

        void set(int next) {
            value = next;
            copy.set(next);
        }

        int get() {
            if (copy.get() == null) copy.set(value);
            return copy.get();
        }
    }

    static class Tickets {
        private volatile boolean busy;

        int next() {
            if (busy) throw new NoSuchElementException();
            busy = true;
            busy = false;
            return 0;
        }
    }

    static class Boxes {
        private long total;

        synchronized Long add(long amount) { return total += amount; }

        synchronized long[] snapshot() { return new long[] {total}; }

        synchronized Boxes clear() {
            total = 0;
            return this;
        }
    }

    static class OneConsumer {
        private final ConcurrentLinkedQueue<Integer> items = new ConcurrentLinkedQueue<>();

        void offer(int item) { items.add(item); }

        Integer poll() {
            Integer first = items.peek();
            if (first != null) items.poll();
            return first;
        }
    }

    static class Gate {
        private final boolean waits;
        volatile boolean open;

        Gate(boolean waits) { this.waits = waits; }

        void put() { open = true; }

        synchronized void take() throws InterruptedException {
            while (waits && !open) wait();
        }
    }

    static class Released {
        private final AtomicInteger value = new AtomicInteger();

        void set(int next) { value.lazySet(next); }

        int get() { return value.getAcquire(); }
    }

    static class Retrying {
        private final AtomicInteger count = new AtomicInteger();

        int next() { return count.updateAndGet(old -> old + 1); }
    }

    static class Locked {
        private int count;

        synchronized int next() { return ++count; }
    }

    static class Spinning {
        private final AtomicBoolean lock = new AtomicBoolean();
        private int count;

        int next() {
            while (lock.getAndSet(true)) Thread.onSpinWait();
            int next = ++count;
            lock.set(false);
            return next;
        }
    }

    /** Two threads can take the turn from each other for ever. */
    static class Yielding {
        private volatile Thread turn;

        void next() {
            do {
                turn = Thread.currentThread();
            } while (turn != Thread.currentThread());
        }
    }

    static class Napping {
        private final AtomicBoolean lock = new AtomicBoolean();

        void next() throws InterruptedException {
            while (lock.getAndSet(true)) Thread.sleep(2000);
            lock.set(false);
        }
    }

    /** It backs off for a while, and still gets through alone. */
    static class BackingOff {
        private volatile Thread turn;

        void next() throws InterruptedException {
            do {
                turn = Thread.currentThread();
                Thread.sleep(1);
            } while (turn != Thread.currentThread());
        }
    }

    static class Polling {
        volatile boolean open;

        void put() { open = true; }

        void take() throws InterruptedException {
            while (!open) Thread.sleep(500);
        }
    }

    static class Odd {
        record Quiet(int value) {
            @Override public String toString() { return "quiet"; }
        }

        private volatile int count;

        Quiet[] inArray() { return new Quiet[] {new Quiet(count++)}; }

        StringBuilder append(StringBuilder text) { return text.append(count++); }

        Object anonymous() { return new Object(); }

        void broken() { throw new UnsupportedOperationException(); }
    }

    static Linearizability<Gate> gate(boolean waits) {
        return Linearizability.of(() -> new Gate(waits)).operation("put").operation("take").waitsUntil(gate -> gate.open);
    }

    public static void main(String[] args) {
        Linearizability<?> check = switch (args[0]) {
            case "cached" -> Linearizability.of(Cached::new, AtomicInteger::new).operation("set", 1).operation("get");
            case "atomic" -> Linearizability.of(AtomicInteger::new).operation("set", 1).operation("get").operation("incrementAndGet");
            case "wrongSpecification" -> Linearizability.of(ConcurrentLinkedQueue::new, PriorityQueue::new)
                    .operation("offer", 2).operation("offer", 1).operation("poll");
            case "exceptions" -> Linearizability.of(Tickets::new).operation("next");
            case "arraysAndBoxes" -> Linearizability.of(Boxes::new).operation("add", 1000).operation("snapshot").operation("clear");
            case "oneConsumer" -> Linearizability.of(OneConsumer::new).operation("offer", 1).operation("poll").role("consumer");
            case "twoConsumers" -> Linearizability.of(OneConsumer::new).operation("offer", 1).operation("poll");
            case "blocking" -> Linearizability.of(() -> new ArrayBlockingQueue<Integer>(1))
                    .operation("put", 1).waitsUntil(queue -> queue.isEmpty())
                    .operation("take").waitsUntil(queue -> !queue.isEmpty());
            case "lostWakeUp" -> gate(true);
            case "doesNotWait" -> gate(false);
            case "threeThreads" -> Linearizability.of(Locked::new).operation("next").upTo(1, 3, 1);
            case "secondCheck" -> {
                Linearizability.of(Locked::new).operation("next").upTo(0, 2, 1).check();
                yield Linearizability.of(Cached::new).operation("set", 1).operation("get");
            }
            case "released" -> Linearizability.of(Released::new).operation("set", 1).operation("get");
            case "lockFree" -> Linearizability.of(Retrying::new).operation("next").lockFree();
            case "locked" -> Linearizability.of(Locked::new).operation("next").lockFree();
            case "spinning" -> Linearizability.of(Spinning::new).operation("next").lockFree();
            case "spinningAlone" -> Linearizability.of(Spinning::new).operation("next").obstructionFree();
            case "yielding" -> Linearizability.of(Yielding::new).operation("next").lockFree();
            case "yieldingAlone" -> Linearizability.of(Yielding::new).operation("next").obstructionFree();
            case "napping" -> Linearizability.of(Napping::new).operation("next").lockFree();
            case "nappingAlone" -> Linearizability.of(Napping::new).operation("next").obstructionFree();
            case "backingOffAlone" -> Linearizability.of(BackingOff::new).operation("next").obstructionFree();
            case "both" -> Linearizability.of(Yielding::new).operation("next").lockFree().obstructionFree();
            case "lockFreeThenLocked" -> {
                Linearizability.of(Retrying::new).operation("next").lockFree().upTo(0, 2, 1).check();
                yield Linearizability.of(Locked::new).operation("next");
            }
            case "polling" -> Linearizability.of(Polling::new).operation("put").operation("take").waitsUntil(it -> it.open).upTo(0, 2, 1);
            case "inArray", "anonymous", "broken" -> Linearizability.of(Odd::new).operation(args[0]);
            case "append" -> Linearizability.of(Odd::new).operation("append", new StringBuilder());
            default -> Linearizability.of(Locked::new).operation("nxt");
        };
        check.check();
    }
}

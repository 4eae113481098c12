package patch.java.util.concurrent;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The JDK's exchanger draws a new random number at every turn of its spin, so it has no finite state space. */
public final class Exchanger_ {
    /** The waiting thread's item. Its partner leaves its own item in the same place. */
    private Object[] $offer;

    private Exchanger_() { }

    Object exchange$model(Object item) throws InterruptedException, TimeoutException {
        return meet(item, false, 0);
    }

    Object exchange$model(Object item, long timeout, TimeUnit unit) throws InterruptedException, TimeoutException {
        return meet(item, true, unit.toNanos(timeout));
    }

    private synchronized Object meet(Object item, boolean timed, long nanos) throws InterruptedException, TimeoutException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Object[] offer = $offer;
        if (offer != null) {
            Object theirs = offer[0];
            offer[0] = item;
            $offer = null;
            notifyAll();
            return theirs;
        }
        $offer = offer = new Object[] {item};
        try {
            long deadline = timed ? System.nanoTime() + nanos : 0;
            while ($offer == offer && (!timed || (nanos = deadline - System.nanoTime()) > 0)) {
                wait(timed ? (nanos - 1) / 1_000_000 + 1 : 0);
            }
        } catch (InterruptedException e) {
            if ($offer == offer) {
                $offer = null;
                throw e;
            }
            Thread.currentThread().interrupt();
        }
        if ($offer == offer) {
            $offer = null;
            throw new TimeoutException();
        }
        return offer[0];
    }
}

package patch.java.util.concurrent;

import bogorvm.runtime.Offer;
import bogorvm.runtime.PoolSupport;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/**
 * An exchanger with one slot, whose threads park without spinning first.
 *
 * <p>The JDK's draws a new random number at every turn of its spin, so it has no finite state space. Its further slots only
 * let threads miss each other for a while, as a delay does too.
 */
public final class Exchanger_ {
    /** The offer of the thread that waits. */
    private volatile Object $slot;

    private Exchanger_() { }

    Object exchange$model(Object item) throws InterruptedException, TimeoutException {
        return meet(item, false, 0);
    }

    Object exchange$model(Object item, long timeout, TimeUnit unit) throws InterruptedException, TimeoutException {
        return meet(item, true, unit.toNanos(timeout));
    }

    private native boolean refusesAtOnce();

    private boolean refusesAtOnce$before24() {
        return Thread.interrupted();
    }

    /** An interrupted thread still takes an offer, or makes one that can be taken before it is withdrawn. */
    private boolean refusesAtOnce$since24() {
        return false;
    }

    private Object meet(Object item, boolean timed, long nanos) throws InterruptedException, TimeoutException {
        if (refusesAtOnce()) {
            throw new InterruptedException();
        }
        Offer mine = new Offer(item);
        while (!PoolSupport.swapOffer(this, null, mine)) {
            Offer theirs = (Offer) $slot;
            if (theirs != null && PoolSupport.swapOffer(this, theirs, null)) {
                theirs.answer = mine;
                LockSupport.unpark(theirs.parked);
                return theirs.item;
            }
        }
        long deadline = timed ? System.nanoTime() + nanos : 0;
        while (mine.answer == null) {
            if (!Thread.currentThread().isInterrupted() && (!timed || (nanos = deadline - System.nanoTime()) > 0)) {
                mine.parked = Thread.currentThread();
                if (mine.answer == null && timed) {
                    LockSupport.parkNanos(this, nanos);
                } else if (mine.answer == null) {
                    LockSupport.park(this);
                }
                mine.parked = null;
            } else if (PoolSupport.swapOffer(this, mine, null)) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                throw new TimeoutException();
            }
        }
        return mine.answer.item;
    }
}

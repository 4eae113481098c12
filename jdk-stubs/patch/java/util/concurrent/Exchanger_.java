package patch.java.util.concurrent;

import bogorvm.runtime.Offer;
import bogorvm.runtime.PoolSupport;
import bogorvm.runtime.VM;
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
        // The JDK's waiter may see the answer before it parks, which leaves a permit over or spares one. Unless the program
        // could notice that, a waiter always parks and is always unparked, which takes far fewer states.
        boolean showsPermits = PoolSupport.parks();
        Offer mine = new Offer(item);
        mine.parked = showsPermits ? null : Thread.currentThread();
        Offer theirs = PoolSupport.takeOrOffer(this, mine);
        if (theirs != null) {
            theirs.answer = mine;
            LockSupport.unpark(theirs.parked);
            return theirs.item;
        }
        // A short timeout can run out while the JDK's waiter still spins, which spares its permit.
        if (showsPermits && timed && nanos > 0 && nanos < VM.patience() && VM.choose(2) == 1) {
            nanos = spinFor(nanos);
        }
        long deadline = timed ? System.nanoTime() + nanos : 0;
        for (boolean mustPark = !showsPermits; mustPark || mine.answer == null; mustPark = false) {
            if (!Thread.currentThread().isInterrupted() && (!timed || (nanos = deadline - System.nanoTime()) > 0)) {
                if (showsPermits) {
                    parkIfUnanswered(mine, timed, nanos);
                } else {
                    park(timed, nanos);
                }
            } else if (PoolSupport.withdraw(this, mine)) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                throw new TimeoutException();
            }
        }
        return mine.answer.item;
    }

    /** Gives the time that is left. */
    private static long spinFor(long nanos) {
        try {
            TimeUnit.NANOSECONDS.sleep(nanos);
            return 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return nanos;
        }
    }

    private void parkIfUnanswered(Offer mine, boolean timed, long nanos) {
        mine.parked = Thread.currentThread();
        if (mine.answer == null) {
            park(timed, nanos);
        }
        mine.parked = null;
    }

    private void park(boolean timed, long nanos) {
        if (timed) {
            LockSupport.parkNanos(this, nanos);
        } else {
            LockSupport.park(this);
        }
    }
}

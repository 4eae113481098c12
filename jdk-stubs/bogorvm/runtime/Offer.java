package bogorvm.runtime;

/** What a thread brings to an Exchanger. */
public final class Offer {
    public final Object item;
    /** The offer of the thread that has taken this one. */
    public volatile Offer answer;
    /** The thread that made it, while that has to be unparked. */
    public volatile Thread parked;

    public Offer(Object item) {
        this.item = item;
    }
}

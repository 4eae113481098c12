package bogorvm.launcher;

/** A check gave no verdict. The message says why, in full. */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LaunchException(String message) {
        super(message);
    }
}

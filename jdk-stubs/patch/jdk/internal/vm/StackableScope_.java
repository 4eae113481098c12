package patch.jdk.internal.vm;

/** Only names a class that javac would hide. */
public final class StackableScope_ {
    private StackableScope_() { }
}

package patch.java.lang;

final class WeakPairMap_ {
    private WeakPairMap_() { }

    native boolean containsKeyPair(Object first, Object second);
}

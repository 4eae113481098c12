package bogorvm.runtime;

/** Boxes the result of a native. */
final class Boxes {
    private Boxes() { }

    static Object boxBoolean(boolean value) {
        return value;
    }

    static Object boxByte(byte value) {
        return value;
    }

    static Object boxCharacter(char value) {
        return value;
    }

    static Object boxShort(short value) {
        return value;
    }

    static Object boxInteger(int value) {
        return value;
    }

    static Object boxFloat(float value) {
        return value;
    }

    static Object boxLong(long value) {
        return value;
    }

    static Object boxDouble(double value) {
        return value;
    }
}

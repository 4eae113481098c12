package bogorvm.runtime;

/** Constant labels of pattern switches. */
final class Labels {
    private Labels() { }

    static boolean isNumber(Object value, int label) {
        return value instanceof Number number ? number.intValue() == label : value instanceof Character c && c == label;
    }

    static boolean isNamed(Enum<?> value, String label) {
        return value.name().equals(label);
    }
}

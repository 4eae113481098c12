package bogorvm.runtime;

import java.lang.reflect.Array;

/** Copies that race, done one access at a time so that other threads can come between. */
final class Copies {
    private Copies() { }

    static Object elements(Object from, int fromIndex, Object to, int toIndex, int count) {
        Object carried = Array.newInstance(from.getClass().getComponentType(), 1);
        boolean backwards = from == to && fromIndex < toIndex;
        for (int done = 0; done < count; done++) {
            int index = backwards ? count - 1 - done : done;
            System.arraycopy(from, fromIndex + index, carried, 0, 1);
            System.arraycopy(carried, 0, to, toIndex + index, 1);
        }
        return to;
    }

    static Object fields(Object from, Object to, int first, int end) {
        for (int offset = first; offset < end; offset++) {
            VM.copyField(from, to, offset);
        }
        return to;
    }
}

package bogorvm.runtime;

import java.lang.reflect.Array;

/** Copies that race, done one access at a time so that other threads can come between. */
final class Copies {
    /** The bytes of an array's header. */
    private static final int FIRST_ELEMENT = 16;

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

    /** As {@link #elements}, but with the reads and writes of ordinary code, which can be stale. */
    static Object values(Object from, int fromIndex, Object to, int toIndex, int count) {
        boolean backwards = from == to && fromIndex < toIndex;
        for (int done = 0; done < count; done++) {
            int index = backwards ? count - 1 - done : done;
            if (to instanceof Object[] objects) {
                objects[toIndex + index] = ((Object[]) from)[fromIndex + index];
            } else {
                Elements.set(to, toIndex + index, Elements.get(from, fromIndex + index));
            }
        }
        return to;
    }

    /** Offsets and sizes are in bytes. Each unit is read whole and written whole. */
    static void memory(Object from, int fromOffset, Object to, int toOffset, int length, int unit, int group) {
        long[] carried = new long[1];
        boolean backwards = from == to && fromOffset < toOffset;
        for (int done = 0; done < length; done += unit) {
            int offset = backwards ? length - unit - done : done;
            Library.copyAtOnce(from, fromOffset + offset, carried, FIRST_ELEMENT, unit, group);
            Library.copyAtOnce(carried, FIRST_ELEMENT, to, toOffset + offset, unit, 1);
        }
    }

    static Object fields(Object from, Object to, int first, int end) {
        for (int offset = first; offset < end; offset++) {
            VM.copyField(from, to, offset);
        }
        return to;
    }
}

// expect: assertion
// why: the reader compares versions but accepts an odd one, so a whole read fits inside an unfinished write.

public class TornSnapshot {
    static volatile int version;
    static volatile int width;
    static volatile int height;

    static synchronized void resize(int side) {
        version++;
        width = side;
        height = side;
        version++;
    }

    public static void main(String[] args) {
        resize(1);
        new Thread(() -> resize(2)).start();
        new Thread(() -> resize(3)).start();
        if (width > 1) {
            int before = version;
            int difference = width - height;
            assert version != before || difference == 0; // <- here
        }
    }
}

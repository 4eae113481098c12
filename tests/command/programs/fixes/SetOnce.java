public class SetOnce {
    static class Box {
        private int value;
        private int sometimes;
        private int elsewhere;

        Box(boolean full) {
            value = 1;
            elsewhere = 1;
            if (full) sometimes = 1;
        }
    }

    static class NeverLoaded {
        void change(Box box) { box.elsewhere++; }
    }

    static Box shared;

    public static void main(String[] args) {
        new Thread(() -> shared = new Box(true)).start();
        Box seen = shared;
        if (seen != null) {
            int others = seen.sometimes + seen.elsewhere;
            assert seen.value == 1 : others;
        }
    }
}

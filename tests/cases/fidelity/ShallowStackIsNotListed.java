// expect: verified
// does not assume: the stack overflows

public class ShallowStackIsNotListed {
    static int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1);
    }

    public static void main(String[] args) throws Exception {
        depth(900);
    }
}

// expect: verified
// assumes: round as StrictMath's do

public class MathRoundingIsListed {
    public static void main(String[] args) throws Exception {
        for (int i = 1; i < 300; i++) {
            assert Math.exp(i / 7.0) == StrictMath.exp(i / 7.0);
        }
    }
}

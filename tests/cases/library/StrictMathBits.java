// expect: output
import java.util.function.DoubleUnaryOperator;

/** StrictMath promises the same bits everywhere. */
public class StrictMathBits {
    static final int COUNT = 400;
    static final double[] SPECIAL = {
        0.0, 1.0, 2.0, 0.5, 10.0, 1000.0, 22.0, 709.9, 710.47, 711.0, 1e22, 1e-9, 1e-20, Math.PI, Math.PI / 2, Math.PI / 4,
        Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN,
    };
    static long seed;

    static long next() {
        seed = seed * 6364136223846793005L + 1442695040888963407L;
        return seed ^ seed >>> 29;
    }

    static double sample(int kind) {
        double unit = next() / 0x1p63;
        return switch (kind % 6) {
            case 0 -> unit;
            case 1 -> unit * 30;
            case 2 -> Double.longBitsToDouble(next());
            case 3 -> Math.scalb(unit, (int) (next() % 70));
            case 4 -> (next() % 100) * (Math.PI / 2) + Math.scalb(unit, (int) (next() % 30) - 30);
            default -> (next() % 5) + Math.scalb(unit, (int) (next() % 20) - 30);
        };
    }

    static void digest(String name, DoubleUnaryOperator function) {
        long special = 0;
        for (double x : SPECIAL) {
            special = special * 31 + Double.doubleToLongBits(function.applyAsDouble(x));
            special = special * 31 + Double.doubleToLongBits(function.applyAsDouble(-x));
        }
        StringBuilder line = new StringBuilder(name + " " + Long.toHexString(special));
        for (int kind = 0; kind < 6; kind++) {
            long sum = 0;
            for (int i = 0; i < COUNT; i++) {
                sum = sum * 31 + Double.doubleToLongBits(function.applyAsDouble(sample(kind)));
            }
            line.append(' ').append(Integer.toHexString(Long.hashCode(sum)));
        }
        System.out.println(line);
    }

    public static void main(String[] args) {
        digest("sin", StrictMath::sin);
        digest("cos", StrictMath::cos);
        digest("tan", StrictMath::tan);
        digest("asin", StrictMath::asin);
        digest("acos", StrictMath::acos);
        digest("atan", StrictMath::atan);
        digest("log", StrictMath::log);
        digest("log10", StrictMath::log10);
        digest("log1p", StrictMath::log1p);
        digest("expm1", StrictMath::expm1);
        digest("sinh", StrictMath::sinh);
        digest("cosh", StrictMath::cosh);
        digest("tanh", StrictMath::tanh);
        digest("sqrt", StrictMath::sqrt);
        digest("atan2", y -> StrictMath.atan2(y, sample((int) (next() >>> 40))));
        digest("remainder", x -> StrictMath.IEEEremainder(x, sample((int) (next() >>> 40))));
    }
}

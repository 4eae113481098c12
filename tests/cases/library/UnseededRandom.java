// expect: output
// why: Generators without a seed differ from each other and stay in range.
import java.security.*;
import java.util.*;
import java.util.random.*;

public class UnseededRandom {
    public static void main(String[] args) throws Exception {
        Set<Object> seen = new HashSet<>();
        for (int i = 0; i < 20; i++) {
            seen.addAll(List.of(new Random().nextLong(), new SplittableRandom().nextLong(), new SecureRandom().nextLong()));
            seen.addAll(List.of(UUID.randomUUID(), Math.random()));
        }
        UUID id = UUID.randomUUID();
        double unit = Math.random();
        System.out.println(seen.size() + " " + id.version() + " " + id.variant() + " " + (unit >= 0 && unit < 1));
        List<Integer> cards = new ArrayList<>(List.of(1, 2, 3, 4, 5));
        Collections.shuffle(cards);
        System.out.println(new TreeSet<>(cards) + " " + SecureRandom.getInstanceStrong().generateSeed(4).length);
        SecureRandom repeatable = SecureRandom.getInstance("SHA1PRNG");
        repeatable.setSeed(42);
        System.out.println(repeatable.nextInt() + " " + (SecureRandom.getInstance("DRBG").nextInt(5) < 5));
        System.out.println(RandomGeneratorFactory.of("L64X128MixRandom").create(7).nextInt() + " " + RandomGenerator.getDefault().nextInt(1));
    }
}

import bogorvm.Verify;
import java.io.IOException;
import java.io.InputStream;

/** Reads a resource after its first choice, and keeps nothing of it. */
public class LateResource {
    public static void main(String[] args) throws IOException {
        int pick = Verify.choose(0, 3);
        try (InputStream limit = LateResource.class.getResourceAsStream("/limit.txt")) {
            assert pick <= limit.read() - '0';
        }
        for (int round = 0; round < 8; round++) pick = 2 * pick + Verify.choose(0, 1);
    }
}

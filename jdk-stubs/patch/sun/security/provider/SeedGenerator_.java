package patch.sun.security.provider;

import bogorvm.runtime.Entropy;

public final class SeedGenerator_ {
    private static final int SHA1_BYTES = 20;

    static { }

    private SeedGenerator_() { }

    public static void generateSeed(byte[] seed) {
        Entropy.fill(seed);
    }

    static byte[] getSystemEntropy() {
        return Entropy.fill(new byte[SHA1_BYTES]);
    }
}

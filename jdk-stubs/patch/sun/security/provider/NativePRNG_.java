package patch.sun.security.provider;

import bogorvm.runtime.Entropy;
import bogorvm.runtime.VM;

public final class NativePRNG_ {
    private NativePRNG_() { }

    static RandomIO initIO(Variant variant) {
        return VM.allocate(RandomIO.class);
    }

    static final class Variant { }

    static final class RandomIO {
        void implNextBytes(byte[] bytes) {
            Entropy.fill(bytes);
        }

        byte[] implGenerateSeed(int length) {
            return Entropy.fill(new byte[length]);
        }

        /** A seed only adds to the host's randomness, so no result follows from it. */
        void implSetSeed(byte[] seed) { }
    }
}

package patch.sun.nio.cs;

import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;

/** The coders that the JDK keeps for each thread would tell equal states apart. */
public final class ThreadLocalCoders_ {
    private ThreadLocalCoders_() { }

    public static CharsetEncoder encoderFor(Object charset) {
        return named(charset).newEncoder();
    }

    public static CharsetDecoder decoderFor(Object charset) {
        return named(charset).newDecoder();
    }

    private static Charset named(Object charset) {
        return charset instanceof String name ? Charset.forName(name) : (Charset) charset;
    }
}

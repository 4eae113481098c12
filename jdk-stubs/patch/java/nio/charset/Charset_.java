package patch.java.nio.charset;

import bogorvm.runtime.Library;
import bogorvm.runtime.WarmUp;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

public final class Charset_ {
    private Charset_() { }

    static native Charset lookup2$original(String name);

    static Charset lookup2(String name) {
        // The JDK's provider takes a lock even for this one.
        if (name.equalsIgnoreCase("UTF-8")) {
            return StandardCharsets.UTF_8;
        }
        Charset found = lookup2$original(name);
        if (found != null) {
            Library.warmUp(WarmUp.CHARSET, found.name());
        }
        return found;
    }

    /** The last two charsets asked for would tell equal states apart. */
    static void cache(String name, Charset charset) { }
}

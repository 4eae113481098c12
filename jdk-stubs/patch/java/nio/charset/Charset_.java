package patch.java.nio.charset;

import bogorvm.runtime.Library;
import bogorvm.runtime.Memo;
import bogorvm.runtime.WarmUp;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

public final class Charset_ {
    private Charset_() { }

    static native Charset lookup2$original(String name);

    static Charset lookup2(String name) {
        // Start-up asks for this one, and needs nothing more.
        if (name.equals("UTF-8")) {
            return StandardCharsets.UTF_8;
        }
        if (Memo.recall(Charset.class, name) instanceof Charset known) {
            return known;
        }
        Charset found = lookup2$original(name);
        if (found != null) {
            Library.warmUp(WarmUp.CHARSET, name);
        }
        return Memo.keep(Charset.class, name, found);
    }

    /** The last two charsets asked for would tell equal states apart. */
    static void cache(String name, Charset charset) { }
}

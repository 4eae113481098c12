package patch.jdk.internal.jrtfs;

import bogorvm.runtime.VM;

/** The JDK's version would map the whole image into memory. */
public abstract class SystemImage_ {
    static { }

    SystemImage_() { }

    static SystemImage_ open() {
        return VM.allocate(ExplodedImage_.class);
    }
}

package patch.jdk.internal.access;

import bogorvm.runtime.VM;
import patch.java.lang.reflect.ReflectAccess_;

public final class SharedSecrets_ {
    private SharedSecrets_() { }

    /** The JDK's version counts on the JVM to have initialised reflection while it started. */
    public static JavaLangReflectAccess_ getJavaLangReflectAccess() {
        return VM.singleton(ReflectAccess_.class);
    }
}

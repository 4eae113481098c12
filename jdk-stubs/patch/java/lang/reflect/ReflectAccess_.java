package patch.java.lang.reflect;

import patch.jdk.internal.access.JavaLangReflectAccess_;

public final class ReflectAccess_ implements JavaLangReflectAccess_ {
    private ReflectAccess_() { }
}

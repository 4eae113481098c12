package patch.java.lang.reflect;

import patch.jdk.internal.reflect.Reflection_;

/** Members cache neither access checks nor accessors here, so threads that share one never write to it. */
public class AccessibleObject_ {
    public boolean override;

    AccessibleObject_() { }

    public native void checkAccess(Class<?> caller, Class<?> declarer, Class<?> target, int modifiers)
            throws IllegalAccessException;

    final boolean verifyAccess(Class<?> caller, Class<?> declarer, Class<?> target, int modifiers) {
        return Reflection_.verifyMemberAccess(caller, declarer, target, modifiers);
    }
}

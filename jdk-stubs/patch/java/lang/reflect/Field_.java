package patch.java.lang.reflect;

import bogorvm.runtime.FieldAccess;
import patch.jdk.internal.reflect.FieldAccessor_;

public final class Field_ extends AccessibleObject_ {
    public Class<?> clazz;
    public int slot;
    public String name;
    public Class<?> type;
    public int modifiers;
    public boolean trustedFinal;

    private Field_() { }

    FieldAccessor_ getFieldAccessor$before21(Object holder) {
        return new FieldAccess(this);
    }

    FieldAccessor_ getFieldAccessor() {
        return new FieldAccess(this);
    }

    FieldAccessor_ getOverrideFieldAccessor() {
        return new FieldAccess(this);
    }
}

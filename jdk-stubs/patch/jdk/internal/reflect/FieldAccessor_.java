package patch.jdk.internal.reflect;

public interface FieldAccessor_ { }

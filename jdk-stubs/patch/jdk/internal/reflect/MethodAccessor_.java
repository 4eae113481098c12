package patch.jdk.internal.reflect;

public interface MethodAccessor_ { }

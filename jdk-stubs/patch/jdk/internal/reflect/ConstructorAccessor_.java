package patch.jdk.internal.reflect;

public interface ConstructorAccessor_ { }

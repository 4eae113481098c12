package patch.jdk.internal.access;

public interface JavaLangReflectAccess_ { }

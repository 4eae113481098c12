package bogorvm.runtime;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import patch.java.lang.Package_;

/** The {@code Package} objects of the JDK's classes and of the application's. */
public final class Packages {
    private static final Map<String, Package> OF_JDK = new ConcurrentHashMap<>();

    private Packages() { }

    public static Package ofJdk(Class<?> member) {
        return OF_JDK.computeIfAbsent(member.getPackageName(), name -> {
            Package_ made = VM.allocate(Package_.class);
            made.$init(name, member.getModule());
            return (Package) (Object) made;
        });
    }

    public static Package definedInJdk(String name) {
        return OF_JDK.get(name);
    }

    public static Stream<Package> definedInJdk() {
        return OF_JDK.values().stream();
    }

    public static Package newInApplication(Class<?> member) {
        Package_ made = VM.allocate(Package_.class);
        made.$init(
                member.getPackageName(),
                Library.manifestAttribute(member, "Specification-Title"),
                Library.manifestAttribute(member, "Specification-Version"),
                Library.manifestAttribute(member, "Specification-Vendor"),
                Library.manifestAttribute(member, "Implementation-Title"),
                Library.manifestAttribute(member, "Implementation-Version"),
                Library.manifestAttribute(member, "Implementation-Vendor"),
                null,
                member.getClassLoader());
        return (Package) (Object) made;
    }
}

package patch.com.sun.management.internal;

import bogorvm.runtime.Library;
import com.sun.management.VMOption;
import java.util.Objects;

final class HotSpotDiagnostic_ {
    private HotSpotDiagnostic_() { }

    VMOption getVMOption(String name) {
        String value = valueOf(Objects.requireNonNull(name, "name cannot be null"));
        if (value == null) {
            Library.assume("the JVM has no option " + name);
            throw new IllegalArgumentException("VM option \"" + name + "\" does not exist");
        }
        Library.assume("the JVM's option " + name + " is " + value);
        return new VMOption(name, value, false, VMOption.Origin.DEFAULT);
    }

    /** The options from which libraries work out the layout of objects. They agree with what Unsafe says here. */
    private static String valueOf(String name) {
        return switch (name) {
            case "ObjectAlignmentInBytes" -> "8";
            case "UseCompressedOops", "UseCompressedClassPointers", "UseCompactObjectHeaders" -> "false";
            case "CompactStrings" -> "true";
            case "MaxDirectMemorySize" -> "0";
            default -> null;
        };
    }
}

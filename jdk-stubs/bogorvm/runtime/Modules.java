package bogorvm.runtime;

import java.lang.module.ModuleFinder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import patch.java.lang.ModuleLayer_;
import patch.java.lang.module.Configuration_;
import patch.jdk.internal.module.SystemModuleFinders_;
import patch.jdk.internal.module.SystemModules_;

/** The boot layer and the system's modules, made on first use from the tables that jlink has left in the JDK. */
public final class Modules {
    private Modules() { }

    private static native Module named(String name);

    /** Whether a flag or the main jar's manifest has given the package to the other module, which may have no name. */
    public static native boolean isGrantedAtLaunch(String module, String packageName, String other, boolean open);

    public static ModuleLayer bootLayer() {
        Library.assume("the boot layer has the modules that java resolves by default for a class path");
        return BootLayer.INSTANCE;
    }

    public static ModuleFinder systemFinder() {
        return SystemFinder.INSTANCE;
    }

    private static SystemModules_ present(SystemModules_ tables) {
        if (tables == null) {
            throw VM.refuse("the modules of a JDK that was linked without their tables have no model");
        }
        return tables;
    }

    private static final class BootLayer {
        static final ModuleLayer INSTANCE = make();

        private static ModuleLayer make() {
            SystemModules_ tables = present(SystemModuleFinders_.systemModules(null));
            Map<String, Set<String>> reads = tables.moduleReads();
            Map<String, Module> modules = new HashMap<>();
            for (String name : reads.keySet()) {
                modules.put(name, named(name));
            }
            ModuleLayer_ layer = VM.allocate(ModuleLayer_.class);
            layer.cf = new Configuration_(SystemModuleFinders_.of(tables), reads);
            layer.parents = List.of(ModuleLayer.empty());
            layer.nameToModule = modules;
            return (ModuleLayer) (Object) layer;
        }
    }

    private static final class SystemFinder {
        static final ModuleFinder INSTANCE = SystemModuleFinders_.of(present(SystemModuleFinders_.allSystemModules()));
    }

    /** An attribute of the main jar's manifest. Only the VM uses these. */
    private static final class Attribute {
        String value;
    }

    /** A package that a module has exported or opened while the program ran, and the grants before it. */
    public static final class Grant {
        /** Not the module's monitor, which the program may hold. */
        public static final Object LOCK = new Object();

        public final String packageName;
        public final Object reader;
        public final boolean isOpen;
        public final Grant earlier;

        public Grant(String packageName, Object reader, boolean isOpen, Grant earlier) {
            this.packageName = packageName;
            this.reader = reader;
            this.isOpen = isOpen;
            this.earlier = earlier;
        }
    }
}

package patch.jdk.internal.module;

import bogorvm.runtime.Modules;
import java.lang.module.ModuleFinder;

public final class SystemModuleFinders_ {
    private SystemModuleFinders_() { }

    public static native SystemModules_ allSystemModules();

    public static native SystemModules_ systemModules(String mainModule);

    public static native ModuleFinder of(SystemModules_ tables);

    /** The JDK's version first looks for its image among the host's files. */
    public static ModuleFinder ofSystem() {
        return Modules.systemFinder();
    }
}

package patch.java.lang;

import bogorvm.runtime.Modules;
import bogorvm.runtime.Reflect;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Set;
import patch.jdk.internal.reflect.Reflection_;

/** The module system never starts. A JDK module holds only its name, and its module-info answers for it. */
public final class Module_ {
    /** The dynamic module of the proxies for public interfaces, and the one package that it has and exports. */
    static final String OF_PROXIES = "jdk.proxy1";

    static Module_ ALL_UNNAMED_MODULE;
    static Module_ EVERYONE_MODULE;

    String name;
    /** The latest of the grants that were made while the program ran, or null. */
    private volatile Modules.Grant $grants;

    private Module_() { }

    boolean implIsExportedOrOpen(String packageName, Module_ other, boolean open) {
        return name == null || isDeclared(packageName, other, open) || isGranted(packageName, other, open);
    }

    private boolean isDeclared(String packageName, Module_ other, boolean open) {
        if (OF_PROXIES.equals(name)) {
            return packageName.equals(name) && (!open || other == this);
        }
        return Reflect.exports(name, packageName, other.name, open);
    }

    private boolean isGranted(String packageName, Module_ other, boolean open) {
        boolean isUnnamed = other.name == null && other != EVERYONE_MODULE;
        if (other != EVERYONE_MODULE && Modules.isGrantedAtLaunch(name, packageName, other.name, open)) {
            return true;
        }
        for (Modules.Grant grant = $grants; grant != null; grant = grant.earlier) {
            Object reader = grant.reader;
            boolean reaches = reader == other || reader == EVERYONE_MODULE || isUnnamed && reader == ALL_UNNAMED_MODULE;
            if (reaches && grant.packageName.equals(packageName) && (grant.isOpen || !open)) {
                return true;
            }
        }
        return false;
    }

    void implAddExportsOrOpens(String packageName, Module_ other, boolean open, boolean tellsVm) {
        if (implIsExportedOrOpen(Objects.requireNonNull(packageName), Objects.requireNonNull(other), open)) {
            return;
        } else if (!isDeclared(packageName, this, true)) {
            throw new IllegalArgumentException("package " + packageName + " not in contents");
        }
        synchronized (Modules.Grant.LOCK) {
            $grants = new Modules.Grant(packageName, other, open, $grants);
        }
    }

    public boolean canRead(Module_ other) {
        String otherName = other.name;
        return name == null || otherName != null && Reflect.reads(name, otherName)
                || ReflectionData.reads.containsKeyPair(this, other);
    }

    public boolean canUse(Class<?> service) {
        Objects.requireNonNull(service);
        return name == null || Reflect.uses(name, service) || ReflectionData.uses.containsKeyPair(this, service);
    }

    public Module_ addUses(Class<?> service) {
        if (!canUse(service)) {
            Module caller = Reflection_.getCallerClass().getModule();
            if (caller != (Object) this) {
                throw new IllegalCallerException(caller + " != " + this);
            }
            implAddUses(service);
        }
        return this;
    }

    native void implAddUses(Class<?> service);

    public ModuleDescriptor getDescriptor() {
        if (OF_PROXIES.equals(name)) {
            throw Reflect.refuse("the descriptor of a proxy class's module has no model");
        }
        return name == null ? null : ModuleDescriptor.read(ByteBuffer.wrap(Reflect.moduleInfo(name)));
    }

    public Set<String> getPackages() {
        if (name == null) {
            throw Reflect.refuse("listing the packages of an unnamed module has no model");
        }
        return getDescriptor().packages();
    }

    public ModuleLayer getLayer() {
        return name == null || name.equals(OF_PROXIES) ? null : Modules.bootLayer();
    }

    static final class ReflectionData {
        static WeakPairMap_ reads;
        static WeakPairMap_ uses;
    }
}

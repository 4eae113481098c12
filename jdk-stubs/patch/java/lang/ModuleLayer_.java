package patch.java.lang;

import bogorvm.runtime.Modules;
import java.util.List;
import java.util.Map;
import patch.java.lang.module.Configuration_;

public final class ModuleLayer_ {
    public Configuration_ cf;
    public List<ModuleLayer> parents;
    public Map<String, Module> nameToModule;

    private ModuleLayer_() { }

    public static ModuleLayer boot() {
        return Modules.bootLayer();
    }
}

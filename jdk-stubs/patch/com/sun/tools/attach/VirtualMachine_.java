package patch.com.sun.tools.attach;

import bogorvm.runtime.AttachedSelf;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;

public abstract class VirtualMachine_ {
    public String id;

    private VirtualMachine_() { }

    public static VirtualMachine attach(String id) throws IOException {
        return AttachedSelf.attach(id);
    }
}

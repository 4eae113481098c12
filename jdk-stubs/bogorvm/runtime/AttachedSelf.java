package bogorvm.runtime;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.util.Properties;
import patch.com.sun.tools.attach.VirtualMachine_;

/** The one JVM that the program can attach to: its own. */
public final class AttachedSelf extends VirtualMachine {
    private AttachedSelf() {
        super(null, null);
    }

    public static VirtualMachine attach(String id) throws IOException {
        if (!id.equals(Long.toString(ProcessHandle.current().pid()))) {
            throw VM.refuse("the program attaches to another process, and processes have no model");
        } else if (!Boolean.getBoolean("jdk.attach.allowAttachSelf")) {
            throw new IOException("Can not attach to current VM");
        }
        AttachedSelf self = VM.allocate(AttachedSelf.class);
        ((VirtualMachine_) (Object) self).id = id;
        return self;
    }

    @Override
    public void loadAgent(String jar, String options) throws AgentLoadException, AgentInitializationException {
        Agents.load(jar, options);
    }

    @Override
    public void detach() { }

    @Override
    public Properties getSystemProperties() {
        return (Properties) System.getProperties().clone();
    }

    @Override
    public Properties getAgentProperties() {
        throw refusal();
    }

    @Override
    public void loadAgentLibrary(String library, String options) {
        throw refusal();
    }

    @Override
    public void loadAgentPath(String path, String options) {
        throw refusal();
    }

    @Override
    public void startManagementAgent(Properties properties) {
        throw refusal();
    }

    @Override
    public String startLocalManagementAgent() {
        throw refusal();
    }

    private static Error refusal() {
        return VM.refuse("native agents and the management agent have no model");
    }
}

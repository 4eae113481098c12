// expect: output
// why: the output is that of java -Djdk.attach.allowAttachSelf=true
import com.sun.tools.attach.VirtualMachine;
import java.io.File;
import java.io.FileOutputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.function.Supplier;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

public class AgentChangesMethod {
    static Instrumentation instrumentation;

    static class Greeter {
        int count;

        String greet() {
            Supplier<String> word = () -> "hello " + ++count;
            return word.get();
        }
    }

    public static void agentmain(String options, Instrumentation given) {
        System.out.println("started with " + options);
        instrumentation = given;
    }

    static byte[] replaced(byte[] file, String old, String now) {
        return new String(file, StandardCharsets.ISO_8859_1).replace(old, now).getBytes(StandardCharsets.ISO_8859_1);
    }

    static void attach() throws Exception {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.putValue("Manifest-Version", "1.0");
        attributes.putValue("Agent-Class", "AgentChangesMethod");
        attributes.putValue("Can-Redefine-Classes", "true");
        attributes.putValue("Can-Retransform-Classes", "true");
        File jar = File.createTempFile("agent", ".jar");
        new JarOutputStream(new FileOutputStream(jar), manifest).close();
        VirtualMachine self = VirtualMachine.attach("" + ProcessHandle.current().pid());
        self.loadAgent(jar.getPath(), "options");
        self.detach();
        jar.delete();
    }

    public static void main(String[] args) throws Exception {
        Greeter greeter = new Greeter();
        System.out.println(greeter.greet());
        attach();
        ClassFileTransformer howdy = new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] file) {
                return type == Greeter.class ? replaced(file, "hello", "howdy") : null;
            }
        };
        instrumentation.addTransformer(howdy, true);
        instrumentation.retransformClasses(Greeter.class);
        System.out.println(greeter.greet());
        System.out.println(instrumentation.removeTransformer(howdy));
        instrumentation.retransformClasses(Greeter.class);
        System.out.println(greeter.greet());

        byte[] file = ClassLoader.getSystemResourceAsStream("AgentChangesMethod$Greeter.class").readAllBytes();
        instrumentation.redefineClasses(new ClassDefinition(Greeter.class, replaced(file, "hello", "salut")));
        System.out.println(greeter.greet());
        try {
            instrumentation.redefineClasses(new ClassDefinition(Greeter.class, replaced(file, "count", "total")));
        } catch (UnsupportedOperationException expected) {
            System.out.println("fields stay: " + greeter.greet());
        }
        System.out.println(instrumentation.isModifiableClass(int[].class));
    }
}

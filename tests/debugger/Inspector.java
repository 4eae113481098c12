import com.sun.jdi.ArrayReference;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.ClassType;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.InvocationException;
import com.sun.jdi.Location;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.ExceptionEvent;
import com.sun.jdi.event.MethodExitEvent;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.event.ThreadDeathEvent;
import com.sun.jdi.event.ThreadStartEvent;
import com.sun.jdi.event.VMStartEvent;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.util.List;
import java.util.Objects;

/** Attaches to a replay of Orders, and fails unless it sees what a JVM would show. */
public class Inspector {
    private final VirtualMachine vm;
    private final EventRequestManager requests;
    private final ClassType orders;
    private final ThreadReference main;

    Inspector(VirtualMachine vm) throws InterruptedException {
        this.vm = vm;
        requests = vm.eventRequestManager();
        main = ((VMStartEvent) vm.eventQueue().remove().eventIterator().next()).thread();
        orders = (ClassType) vm.classesByName("Orders").get(0);
    }

    public static void main(String[] args) throws Exception {
        var socket = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(connector -> connector.name().endsWith("SocketAttach")).findFirst().orElseThrow();
        var arguments = socket.defaultArguments();
        arguments.get("hostname").setValue(args[0].split(":")[0]);
        arguments.get("port").setValue(args[0].split(":")[1]);
        Inspector inspector = new Inspector(socket.attach(arguments));
        inspector.values();
        inspector.steps();
        inspector.calls();
        inspector.caughtException();
        inspector.monitors();
        inspector.violation();
        inspector.vm.dispose();
        System.out.println("all seen");
    }

    private void values() throws Exception {
        runTo(33);
        same("main", main.threadGroup().name());
        same("system", vm.topLevelThreadGroups().get(0).name());
        same("[3, -4]", ((ArrayReference) local("prices")).getValues());
        same("7", field(local("orders"), "total"));
        same("x", local("dead"));
        same("Orders.java", orders.sourceName());
    }

    private void steps() throws Exception {
        same("Orders:18", step(StepRequest.STEP_INTO, "java.*"));
        same("th\u00e9", ((StringReference) local("item")).value());
        same("2.5", local("price"));
        same("[add, main]", main.frames().stream().map(frame -> frame.location().method().name()).toList());
        same(orders, main.frame(0).thisObject().referenceType());
        same("add", step(StepRequest.STEP_INTO).method().name());
        same("java.util.ArrayList", main.frame(0).location().declaringType().name());
        MethodExitEvent event;
        do {
            event = await(MethodExitEvent.class, requests.createMethodExitRequest());
        } while (main.frameCount() > 3);
        same("true", event.returnValue());
        same("Orders:19", step(StepRequest.STEP_OUT));
        same("Orders:20", step(StepRequest.STEP_OVER));
        same("main", step(StepRequest.STEP_INTO, "java.*").method().name());
    }

    private void calls() throws Exception {
        ObjectReference object = (ObjectReference) local("orders");
        same("\"orders [th\u00e9]\"", call(object, "toString", "()Ljava/lang/String;"));
        same("0", orders.getValue(orders.fieldByName("looks")));
        same("2", call(object, "add", "(Ljava/lang/String;D)I", vm.mirrorOf("cake"), vm.mirrorOf(1.0)));
        same("9", field(object, "total"));
        ObjectReference iterator = (ObjectReference) call(field(object, "items"), "iterator", "()Ljava/util/Iterator;");
        same("\"th\u00e9\"", call(iterator, "next", "()Ljava/lang/Object;"));
        same("\"a-b\"", call(vm.mirrorOf("%s-%s"), "formatted", "([Ljava/lang/Object;)Ljava/lang/String;",
                vm.mirrorOf("a"), vm.mirrorOf("b")));
        try {
            call(field(object, "items"), "get", "(I)Ljava/lang/Object;", vm.mirrorOf(-1));
            throw new AssertionError("nothing was thrown");
        } catch (InvocationException thrown) {
            same("java.lang.IndexOutOfBoundsException", thrown.exception().referenceType().name());
        }
    }

    private void caughtException() throws Exception {
        ExceptionEvent event = await(ExceptionEvent.class, requests.createExceptionRequest(null, true, false));
        same("java.lang.NumberFormatException", event.exception().referenceType().name());
        same("Orders:36", event.catchLocation());
    }

    private void monitors() throws Exception {
        ThreadReference clerk = await(ThreadStartEvent.class, requests.createThreadStartRequest()).thread();
        runTo(45);
        Value till = orders.getValue(orders.fieldByName("TILL"));
        same("[main, clerk]", vm.allThreads().stream().map(ThreadReference::name).toList());
        same(List.of(till), main.ownedMonitors());
        same(0, main.ownedMonitorsAndFrames().get(0).stackDepth());
        same(main, ((ObjectReference) till).owningThread());
        same(ThreadReference.THREAD_STATUS_MONITOR, clerk.status());
        same(till, clerk.currentContendedMonitor());
        same("Orders:24", clerk.frame(0).location());
        same("x", local("dead"));
        Value text = call(local("orders"), "toString", "()Ljava/lang/String;");
        try {
            call(clerk, "join", "()V");
            throw new AssertionError("a call has waited for another thread");
        } catch (IncompatibleThreadStateException refused) {
            same("orders [th\u00e9]", ((StringReference) text).value());
        }
        same(clerk, await(ThreadDeathEvent.class, requests.createThreadDeathRequest()).thread());
    }

    private void violation() throws Exception {
        // The head of the loop is passed once, and the arm that is not taken never.
        requests.createBreakpointRequest(orders.locationsOfLine(50).get(0)).enable();
        runTo(48);
        requests.createBreakpointRequest(orders.locationsOfLine(48).get(0)).enable();
        ExceptionEvent event = await(ExceptionEvent.class, requests.createExceptionRequest(null, false, true));
        same("Orders:52", event.location());
        same(null, event.catchLocation());
        same("\"nobody looked\"", call(event.exception(), "getMessage", "()Ljava/lang/String;"));
        same("5", local("count"));
        same("Orders:52", step(StepRequest.STEP_OVER));
    }

    private void runTo(int line) throws Exception {
        await(BreakpointEvent.class, requests.createBreakpointRequest(orders.locationsOfLine(line).get(0)));
        same(line, main.frame(0).location().lineNumber());
    }

    private Location step(int depth, String... excluded) throws InterruptedException {
        StepRequest request = requests.createStepRequest(main, StepRequest.STEP_LINE, depth);
        List.of(excluded).forEach(request::addClassExclusionFilter);
        request.addCountFilter(1);
        return await(StepEvent.class, request).location();
    }

    private <T extends Event> T await(Class<T> kind, EventRequest request) throws InterruptedException {
        request.enable();
        vm.resume();
        T event = kind.cast(vm.eventQueue().remove(60_000).eventIterator().next());
        requests.deleteEventRequest(request);
        return event;
    }

    private Value local(String name) throws Exception {
        StackFrame frame = main.frame(0);
        return frame.getValue(frame.visibleVariableByName(name));
    }

    private static Value field(Value object, String name) {
        ObjectReference reference = (ObjectReference) object;
        return reference.getValue(reference.referenceType().fieldByName(name));
    }

    private Value call(Value object, String name, String signature, Value... arguments) throws Exception {
        ObjectReference reference = (ObjectReference) object;
        var method = ((ClassType) reference.referenceType()).concreteMethodByName(name, signature);
        return reference.invokeMethod(main, method, List.of(arguments), 0);
    }

    private static void same(Object wanted, Object seen) {
        if (!Objects.equals(wanted, wanted instanceof String ? String.valueOf(seen) : seen)) {
            throw new AssertionError("wanted " + wanted + ", saw " + seen);
        }
    }
}

//! Reflection that has no model must end the check, however hard the program tries to carry on.

use std::fs;
use std::time::Duration;

use crate::support;

const REFUSALS: [(&str, &str); 5] = [
    (
        "LambdaMetafactory.altMetafactory(lookup(), \"run\", null, ZERO.type(), ZERO, ZERO.type(), 1)",
        "serializable lambda",
    ),
    ("com.sun.tools.attach.VirtualMachine.attach(\"0\")", "another process"),
    ("whileLoop(zero(int.class), constant(boolean.class, false), identity(int.class))", "MethodHandles.whileLoop"),
    ("lookup().revealDirect(zero(int.class))", "revealDirect"),
    ("MethodHandleProxies.asInterfaceInstance(Runnable.class, zero(void.class))", "MethodHandleProxies"),
];

#[test]
fn what_has_no_model_is_unsupported() {
    let cases: String = (0..).zip(REFUSALS).map(|(index, (code, _))| format!("case {index} -> {code};\n")).collect();
    let source = format!(
        "import static java.lang.invoke.MethodHandles.*;
         import java.lang.invoke.*;

         public class Refused {{
             static final MethodHandle ZERO = zero(void.class);

             public static void main(String[] args) {{
                 try {{ switch (Integer.parseInt(args[0])) {{ {cases} }} }} catch (Throwable ignored) {{ }}
             }}
         }}"
    );
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Refused.java");
    fs::write(&file, source).unwrap();
    let classes = support::compile(&[(&file, 17)]).remove(0);

    for (index, (code, reason)) in REFUSALS.into_iter().enumerate() {
        let mut command = support::bogorvm();
        command.arg("check").arg("--jdk").arg(&support::jdk().home).arg(&classes).args(["--", &index.to_string()]);
        let report = support::run(&mut command, Duration::from_secs(60)).expect("it ends in time").stdout;
        assert!(report.starts_with("unsupported") && report.contains(reason), "{code}:\n{report}");
    }
}

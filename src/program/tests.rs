use super::*;
use crate::testing;

#[test]
fn every_method_of_java_base_translates_and_lowers() {
    let linker = testing::linker(&[]);
    let mut waiting = linker.jdk.class_names("java.base").unwrap();
    let (arena, mut lowered) = (&mut Bump::new(), 0);
    while let Some(name) = waiting.pop() {
        let class = linker.class(&name).unwrap_or_else(|error| panic!("{name}: {error:?}"));
        for method in class.methods() {
            arena.reset();
            let fail = |cause| panic!("{method}: {cause}");
            let Some((function, made)) = linker.translate(method, arena).unwrap_or_else(fail) else { continue };
            let code = lower::lower(&function, method, linker).unwrap_or_else(|cause| panic!("{method}: {cause}"));
            code.check_registers().unwrap_or_else(|cause| panic!("{method}: {cause}"));
            if let Some(code::Op::Refuse { reason }) = code.ops.iter().find(|op| matches!(op, code::Op::Refuse { .. }))
            {
                panic!("{method}: {}", reason.0);
            }
            waiting.extend(made.into_iter().map(str::to_owned));
            lowered += 1;
        }
    }
    assert!(lowered > 50_000, "only {lowered} methods");
}

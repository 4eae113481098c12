use bogorvm_base::Error;
use bogorvm_frontend::classfile::{Body, flag};
use bogorvm_frontend::program::{LinkError, Origin, code, lower, verify};
use bogorvm_options::Inputs;
use bumpalo::Bump;

#[test]
fn every_method_of_java_base_translates_lowers_and_verifies() {
    let linker = super::linker(&Inputs::default(), |_| false);
    let mut waiting = linker.jdk.class_names("java.base").unwrap();
    let (arena, mut lowered) = (&mut Bump::new(), 0);
    while let Some(name) = waiting.pop() {
        let class = linker.class(&name).unwrap_or_else(|error| panic!("{name}: {error:?}"));
        for method in class.methods() {
            arena.reset();
            let fail = |cause| panic!("{method}: {cause}");
            let Some((function, made)) = linker.translate(method, arena).unwrap_or_else(fail) else { continue };
            let code = lower::lower(&function, method, linker).unwrap_or_else(|cause| panic!("{method}: {cause}"));
            // Stubs call constructors in ways that no verifier allows.
            if !method.def.has(flag::INJECTED) && !matches!(method.def.body, Body::Patched(_)) {
                let mut fits = |given: &str, wanted: &str| verify::fits(given, wanted, &|name| linker.class(name));
                verify::verify(&function, class, &mut fits, arena)
                    .unwrap_or_else(|fault| panic!("{method}: {fault:?}"));
            }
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

/// `BOGORVM_JARS` is spelled as a class path. Classes that it lacks are passed over.
#[test]
#[ignore = "needs jars"]
fn released_jars_are_not_refused() {
    let jars: Vec<_> = std::env::split_paths(&std::env::var_os("BOGORVM_JARS").unwrap()).collect();
    let linker = super::linker(&Inputs { paths: jars, ..Inputs::default() }, |_| false);
    let (mut verified, mut passed_over, mut refusals) = (0, 0, Vec::new());
    let mut note = |error| match error {
        LinkError::Input(error) if !matches!(*error, Error::ClassTooNew { .. }) => refusals.push(error.to_string()),
        _ => passed_over += 1,
    };
    let mut waiting = linker.input_classes().unwrap();
    while let Some(name) = waiting.pop() {
        let class = linker.class(&name).map_err(&mut note).ok().filter(|class| class.origin == Origin::Application);
        for method in class.iter().flat_map(|class| class.methods()) {
            verified += usize::from(linker.compile(method).map_err(&mut note).is_ok_and(|code| code.is_some()));
            let made = linker.translate(method, &Bump::new()).ok().flatten().map(|(_, made)| made);
            waiting.extend(made.into_iter().flatten().map(str::to_owned));
        }
    }
    println!("{verified} methods verified; {passed_over} classes or methods do not link");
    assert!(refusals.is_empty() && verified > 0, "{}", refusals.join("\n"));
}

//! What initialising a class involves (JVMS 5.5).

use super::{Class, Method, Origin};
use crate::classfile::op::{ICONST_0, ICONST_1, IFNE, INVOKEVIRTUAL, PUTSTATIC, RETURN};
use crate::classfile::{Constant, Operation, flag};

impl Class {
    pub fn declared_initialiser(&'static self) -> Option<&'static Method> {
        self.method("<clinit>", "()V").filter(|method| method.def.has(flag::STATIC))
    }

    /// Its static initialiser, unless that would change nothing while assertions are on.
    pub fn initialiser(&'static self) -> Option<&'static Method> {
        *self.initialiser.get_or_init(|| {
            let needed = |method: &&Method| self.origin == Origin::Jdk || !only_enables_assertions(method);
            self.declared_initialiser().filter(needed)
        })
    }

    /// The classes that are initialised before this one, in order.
    pub fn prerequisites(&'static self) -> Vec<&'static Class> {
        let mut classes = Vec::new();
        if !self.is_interface() {
            classes.extend(self.parent);
            self.collect_interfaces_with_bodies(&mut classes);
        }
        classes
    }

    fn collect_interfaces_with_bodies(&self, found: &mut Vec<&'static Class>) {
        for &interface in &self.interfaces {
            interface.collect_interfaces_with_bodies(found);
            if interface.def.methods.iter().any(|method| !method.has(flag::ABSTRACT | flag::STATIC)) {
                found.push(interface);
            }
        }
    }
}

/// javac gives this initialiser to any class with an `assert`. With assertions on it stores false, which the field
/// holds already, so skipping it spares the search a synchronisation that no thread could notice.
fn only_enables_assertions(initialiser: &Method) -> bool {
    let Ok(Some(code)) = initialiser.def.code() else { return false };
    let operations: Vec<&Operation> = code.instructions.iter().map(|instruction| &instruction.operation).collect();
    matches!(
        operations[..],
        [
            Operation::Constant(Constant::Class(_)),
            Operation::Invoke(INVOKEVIRTUAL, asked),
            Operation::Branch(IFNE, 5),
            Operation::Plain(ICONST_1),
            Operation::Goto(6),
            Operation::Plain(ICONST_0),
            Operation::Field(PUTSTATIC, field),
            Operation::Plain(RETURN),
        ] if asked.name == "desiredAssertionStatus" && field.name == "$assertionsDisabled" && field.class == initialiser.class.name
    )
}

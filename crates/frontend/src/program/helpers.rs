//! Synthetic static methods through which the VM enters Java code.

use super::{Class, LinkError, Linker, Method, Origin};
use crate::classfile::op::*;
use crate::classfile::{ClassDef, Constant, MemberDef, Operation, flag, keep};
use crate::translate::assemble::{self, Assembler};

impl Linker {
    /// The only method of a synthetic class, which is written when it is first asked for.
    pub fn helper(&'static self, name: &str, write: impl FnOnce() -> MemberDef) -> Result<&'static Method, LinkError> {
        Ok(&self.synthetic(name, Origin::Jdk, |name| Ok(assemble::class(name, vec![write()])))?.methods()[0])
    }

    /// A class that no class path holds, which is written when it is first asked for.
    pub fn synthetic(
        &'static self,
        name: &str,
        origin: Origin,
        write: impl FnOnce(&'static str) -> Result<ClassDef, LinkError>,
    ) -> Result<&'static Class, LinkError> {
        let _entered = self.enter_arena();
        if !self.tables().pending.contains_key(name) {
            self.offer(write(keep(name.to_owned()))?, origin);
        }
        self.class(name)
    }

    /// Takes a message, and throws a new exception that has it.
    pub fn thrower(&'static self, exception: &'static str) -> Result<&'static Method, LinkError> {
        const TAKES_MESSAGE: &str = "(Ljava/lang/String;)V";
        self.helper(&format!("{exception}$$Thrower"), || {
            let mut code = Assembler::new("raise", TAKES_MESSAGE, flag::STATIC, 0);
            code.emit(Operation::Type(NEW, exception)).plain(DUP).parameter(0);
            code.invoke(INVOKESPECIAL, exception, "<init>", TAKES_MESSAGE).plain(ATHROW).finish()
        })
    }

    /// Takes the program's arguments, and starts it as the `java` command does.
    pub fn launcher(&'static self, class: &'static Class, main: &'static Method) -> Result<&'static Method, LinkError> {
        let _entered = self.enter_arena();
        self.helper(&format!("{}$$Launcher", class.name), || {
            let mut code = Assembler::new("launch", "([Ljava/lang/String;)V", flag::STATIC, 0);
            code.emit(Operation::Constant(Constant::Class(class.name)));
            code.invoke(INVOKESTATIC, "bogorvm/runtime/VM", "initialise", "(Ljava/lang/Class;)V");
            let is_static = main.def.has(flag::STATIC);
            if !is_static {
                code.emit(Operation::Type(NEW, class.name)).plain(DUP).invoke(
                    INVOKESPECIAL,
                    class.name,
                    "<init>",
                    "()V",
                );
            }
            if main.def.descriptor != "()V" {
                code.parameter(0);
            }
            code.emit(Operation::Invoke(if is_static { INVOKESTATIC } else { INVOKEVIRTUAL }, main.member()))
                .give()
                .finish()
        })
    }
}

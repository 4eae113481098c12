//! The JDK classes and fields that the VM itself reads and writes.

use bogorvm_frontend::program::{Class, Field, LinkError, Linker};

#[derive(Clone, Copy)]
pub struct Known {
    pub string: &'static Class,
    pub string_value: u32,
    pub string_coder: u32,
    pub bytes: &'static Class,
    pub class: &'static Class,
    pub thread: &'static Class,
    pub interrupted: &'static Field,
    /// The references that a `Thread` drops when it ends.
    pub thread_leftovers: [Option<&'static Field>; 3],
    pub stage: &'static Field,
    pub alike: &'static Field,
    pub early_permit: &'static Field,
    pub scheduler: &'static Field,
    pub group: &'static Class,
    /// `Thread.group` and `ThreadGroup.threads`, in a JDK whose groups list their threads.
    pub membership: Option<(&'static Field, &'static Field)>,
    pub shutdown_hooks: &'static Class,
    pub throwable: &'static Class,
}

impl Known {
    pub fn new(linker: &'static Linker) -> Result<Known, LinkError> {
        let field = |class: &'static Class, name: &str| {
            class
                .field(name)
                .ok_or_else(|| LinkError::Mismatch("java/lang/NoSuchFieldError", format!("it has no field {name}")))
        };
        let (string, thread) = (linker.class("java/lang/String")?, linker.class("java/lang/Thread")?);
        let group = linker.class("java/lang/ThreadGroup")?;
        Ok(Known {
            string,
            string_value: field(string, "value")?.offset,
            string_coder: field(string, "coder")?.offset,
            bytes: linker.class("[B")?,
            class: linker.class("java/lang/Class")?,
            thread,
            interrupted: field(thread, "interrupted")?,
            thread_leftovers: ["target", "threadLocals", "inheritableThreadLocals"].map(|name| thread.field(name)),
            alike: field(thread, "$alike")?,
            stage: field(thread, "$stage")?,
            early_permit: field(thread, "$earlyPermit")?,
            scheduler: field(thread, "$scheduler")?,
            group,
            membership: thread.field("group").zip(group.field("threads")),
            shutdown_hooks: linker.class("java/lang/ApplicationShutdownHooks")?,
            throwable: linker.class(bogorvm_frontend::translate::THROWABLE)?,
        })
    }
}

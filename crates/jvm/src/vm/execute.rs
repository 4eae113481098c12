//! The full meaning of the operations that can link, throw, or concern other threads.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::code::{ClassSite, FieldSite, Op, Reg};
use bogorvm_frontend::program::{Class, Field, LinkError, Scope, Shape};

use super::{Outcome, Role, Trap, Vm};
use crate::state::{Ref, Resume};

impl Vm {
    #[inline(always)]
    pub fn register(&self, reg: Reg) -> u64 {
        self.stack.slots[self.stack.top().base as usize + usize::from(reg)]
    }

    #[inline(always)]
    fn set_register(&mut self, reg: Reg, value: u64) {
        let base = self.stack.top().base as usize;
        self.stack.slots[base + usize::from(reg)] = value;
    }

    #[inline(always)]
    pub fn non_null(&mut self, word: u64) -> Outcome<Ref> {
        if word == 0 { Err(self.raise("java/lang/NullPointerException", None)) } else { Ok(Ref::of(word)) }
    }

    /// Runs the top frame's next operation.
    pub(super) fn execute(&mut self) -> Outcome {
        self.collect_if_due()?;
        let place = self.stack.top().place();
        let mut op = place.code.ops[place.pc as usize];
        let result = match op {
            Op::Binary { .. } => return Err(self.throw_new("java/lang/ArithmeticException", "/ by zero")),
            Op::GetField { object, site, .. } => {
                let (field, object) = (self.field_at(site, false)?, self.non_null(self.register(object))?);
                self.read_field(object, field)?
            }
            Op::PutField { object, from, site } => {
                let (field, object) = (self.field_at(site, false)?, self.non_null(self.register(object))?);
                self.write_field(object, field, self.register(from)).map(|()| 0)?
            }
            Op::GetStatic { site, .. } => {
                let field = self.field_at(site, true)?;
                let statics = self.initialised_statics(field.class)?;
                self.read_field(statics, field)?
            }
            Op::PutStatic { from, site } => {
                let field = self.field_at(site, true)?;
                let statics = self.initialised_statics(field.class)?;
                self.write_field(statics, field, self.register(from)).map(|()| 0)?
            }
            Op::Load { element, array, index, .. } => {
                let array = self.array_of(element, self.register(array))?;
                self.read_element(array, self.register(index) as i32)?
            }
            Op::Store { element, array, index, from } => {
                let array = self.array_of(element, self.register(array))?;
                self.write_element(array, self.register(index) as i32, self.register(from)).map(|()| 0)?
            }
            Op::Length { array, .. } => {
                self.non_null(self.register(array)).map(|array| u64::from(self.state.heap.length(array)))?
            }
            Op::New { site, .. } => {
                let class = self.class_to_make(site)?;
                self.initialise(class)?;
                self.state.heap.allocate(class, 0).word()
            }
            Op::NewArray { first, count, site, .. } => {
                let class = self.class_at(site)?;
                match count {
                    1 => self.new_array(class, self.register(first) as i32)?.word(),
                    _ => {
                        let lengths: Vec<i32> =
                            (0..Reg::from(count)).map(|nth| self.register(first + nth) as i32).collect();
                        self.new_nested_arrays(class, &lengths)?.word()
                    }
                }
            }
            Op::Cast { object, site } => {
                let class = self.class_at(site)?;
                self.cast(Ref::of(self.register(object)), class).map(|()| 0)?
            }
            Op::InstanceOf { object, site, .. } => {
                let class = self.class_at(site)?;
                u64::from(self.is_instance(Ref::of(self.register(object)), class))
            }
            Op::Mirror { site, .. } => self.class_at(site).and_then(|class| self.mirror(class))?.word(),
            Op::Singleton { site, .. } => {
                let class = self.class_at(site)?;
                self.initialise(class)?;
                self.singleton(class)?.word()
            }
            Op::Text { site, .. } => self.text(site)?.word(),
            Op::Call { site, .. } => self.invoke(site)?,
            Op::Throw { object } => {
                let exception = self.non_null(self.register(object))?;
                return Err(self.throw(exception));
            }
            Op::Enter { object } => {
                self.non_null(self.register(object)).and_then(|monitor| self.enter(monitor)).map(|()| 0)?
            }
            Op::Exit { object } => {
                self.non_null(self.register(object)).and_then(|monitor| self.exit(monitor)).map(|()| 0)?
            }
            Op::ReturnVoid | Op::ReturnRef { .. } => {
                let object = self.register(if let Op::ReturnRef { from } = op { from } else { 0 });
                self.freeze_final_fields(Ref::of(object))?;
                if self.stack.frames.pop().is_some_and(|frame| frame.resume == Resume::Again) {
                    return Ok(());
                }
                op = self.stack.top().code.ops[self.stack.top().pc as usize];
                object
            }
            Op::Dependent => self.admit(Role::Commit).map(|()| 0)?,
            Op::Refuse { reason } => return Err(self.unsupported(format!("{} has no model", reason.0))),
            _ => unreachable!("the inner loop runs every frame-only operation"),
        };
        if let Some((&mut to, _)) = op.result() {
            self.set_register(to, result);
        }
        self.stack.top_mut().pc += 1;
        Ok(())
    }

    /// A site that makes objects with a finalizer stays unlinked, so that each run comes here and lists the assumption.
    fn class_to_make(&mut self, site: &ClassSite) -> Outcome<&'static Class> {
        if let Some(&class) = site.class.get() {
            return Ok(class);
        }
        let resolve = |scope: Scope| scope.accessible_class(site.name).and_then(instantiable);
        self.link_slowly(&site.class, resolve, |vm, class| !vm.note_finalizer(class))
    }

    fn class_at(&mut self, site: &ClassSite) -> Outcome<&'static Class> {
        self.link(&site.class, |scope| scope.accessible_class(site.name))
    }

    #[inline(always)]
    fn field_at(&mut self, site: &FieldSite, is_static: bool) -> Outcome<&'static Field> {
        self.link(&site.field, |scope| scope.field(site.member, is_static))
    }

    fn array_of(&mut self, wanted: Type, word: u64) -> Outcome<Ref> {
        let array = self.non_null(word)?;
        match self.state.heap.class(array).shape {
            Shape::Array { element, .. } if element.is_stored_as(wanted) => Ok(array),
            _ => Err(self.malformed(&format!(
                "it uses a {} as an array of {}",
                self.state.heap.class(array).simple_name(),
                wanted.keyword()
            ))),
        }
    }

    pub fn is_instance(&self, object: Ref, class: &Class) -> bool {
        !object.is_null() && self.state.heap.class(object).is_subtype_of(class)
    }

    pub fn cast(&mut self, object: Ref, class: &Class) -> Outcome {
        if object.is_null() || self.is_instance(object, class) {
            return Ok(());
        }
        let message = format!(
            "class {} cannot be cast to class {}",
            self.state.heap.class(object).java_name(),
            class.java_name()
        );
        Err(self.throw_new("java/lang/ClassCastException", &message))
    }

    /// The running method does what a JVM's verifier would not have let it.
    pub(super) fn malformed(&mut self, cause: &str) -> Trap {
        let method = self.stack.top().code.method.to_string();
        Trap::halt(super::Halt::Input(bogorvm_base::Error::MalformedMethod { method, cause: cause.to_owned() }))
    }
}

fn instantiable(class: &'static Class) -> Result<&'static Class, LinkError> {
    match class.def.flags & (flag::ABSTRACT | flag::INTERFACE) {
        0 => Ok(class),
        _ => Err(LinkError::Mismatch("java/lang/InstantiationError", class.java_name())),
    }
}

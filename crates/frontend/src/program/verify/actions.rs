//! What each action of the `VM` extension demands of a frame, and leaves in it.
//!
//! Lowering has checked the numbers on the operand stack, so here they are only counted.

use super::classes::{Classes, component};
use super::{CONSTRUCTOR, Checked, Fault, Value, Verifier};
use crate::bir::{Action, Dispatch, Literal, Work};
use crate::classfile::descriptor::{self, Type};
use crate::classfile::op::{self, *};
use crate::classfile::{Member, flag};
use crate::translate::THROWABLE;
use crate::translate::assemble::OBJECT;

fn shown(class: &str) -> String {
    descriptor::source_name(&descriptor::of_class(class))
}

impl<'a> Verifier<'a> {
    pub(super) fn action(&mut self, action: Action) -> Checked {
        match action {
            Action::Zro(opcode) => self.without_operand(opcode)?,
            Action::One(NEWARRAY, code) => self.new_array(op::primitive_array(code).expect("it has been lowered"), 1),
            Action::One(..) | Action::Ldc(Literal::Int(_)) => self.push_number(Type::Int),
            Action::Ldc(Literal::Long(_)) => self.push_number(Type::Long),
            Action::Ldc(Literal::Float(_)) => self.push_number(Type::Float),
            Action::Ldc(Literal::Double(_)) => self.push_number(Type::Double),
            Action::Ldc(Literal::Text(_)) => self.push_object("java/lang/String"),
            Action::Lcl(opcode @ ILOAD..=ALOAD, slot) => match self.local(slot, op::type_in_family(opcode, ILOAD))? {
                Value::Number(number) => self.push_number(number),
                reference => self.frame.stack.push(reference),
            },
            Action::Lcl(opcode, slot) => self.store(slot.into(), op::type_in_family(opcode, ISTORE)),
            Action::Inc(slot, _) => _ = self.local(slot, Type::Int)?,
            Action::Fld(opcode, field) => self.field(opcode, field)?,
            // The class of a lambda has no constructor, and needs none.
            Action::Typ(NEW, class) if class == self.class.name && self.is_made_without_constructor() => {
                self.push_object(class)
            }
            Action::Typ(NEW, _) => self.frame.stack.push(Value::Fresh(self.here)),
            Action::Typ(LDC, _) => self.push_object("java/lang/Class"),
            Action::Typ(ANEWARRAY, class) => {
                self.new_array(self.arena.alloc_str(&format!("[{}", descriptor::of_class(class))), 1)
            }
            Action::Typ(CHECKCAST, class) => self.pop_object().map(|_| self.push_object(class))?,
            Action::Typ(..) => self.pop_object().map(|_| self.push_number(Type::Int))?,
            Action::Arr(class, dimensions) => self.new_array(class, dimensions),
            Action::Only(class) if class == self.class.name && self.is_made_without_constructor() => {
                self.push_object(class)
            }
            Action::Only(class) => return self.refuse(format!("it makes a {} without a constructor", shown(class))),
            Action::Cmp(IF_ICMPEQ..=IF_ACMPNE) => self.discard(2),
            Action::Cmp(_) | Action::Key => self.discard(1),
            Action::Refuse(_) => {}
        }
        Ok(())
    }

    fn is_made_without_constructor(&self) -> bool {
        let def = &self.class.def;
        def.version == 0 && def.parent == Some(OBJECT) && def.methods.iter().all(|method| method.name != CONSTRUCTOR)
    }

    fn without_operand(&mut self, opcode: u8) -> Checked {
        let top = self.frame.stack.len();
        match opcode {
            ACONST_NULL => self.frame.stack.push(Value::Object(Classes::NULL)),
            ICONST_M1..=ICONST_5 => self.push_number(Type::Int),
            LCONST_0 | LCONST_1 => self.push_number(Type::Long),
            FCONST_0..=FCONST_2 => self.push_number(Type::Float),
            DCONST_0 | DCONST_1 => self.push_number(Type::Double),
            POP | MONITORENTER | MONITOREXIT => self.discard(1),
            POP2 => self.discard(2),
            DUP..=DUP2_X2 => {
                let (copied, under) = (usize::from(1 + (opcode - DUP) / 3), usize::from((opcode - DUP) % 3));
                self.frame.stack.extend_from_within(top - copied..);
                self.frame.stack[top - copied - under..].rotate_right(copied);
            }
            SWAP => self.frame.stack.swap(top - 1, top - 2),
            IALOAD..=SALOAD => {
                let element = op::type_in_family(opcode, IALOAD);
                self.discard(1);
                let arrays = self.pop_array(Some(element))?;
                if element == Type::Reference {
                    let elements = self.sets.members(arrays).iter().copied().filter_map(component).collect();
                    self.frame.stack.push(Value::Object(self.sets.of(elements)));
                } else {
                    self.push_number(element);
                }
            }
            IASTORE..=SASTORE => {
                // The VM checks the class of an element as it stores it.
                let element = op::type_in_family(opcode, IASTORE);
                self.pop_declared(element.descriptor())?;
                self.discard(1);
                self.pop_array(Some(element))?;
            }
            IADD..=LXOR | I2L..=DCMPG => {
                let (left, right, result) = op::arithmetic_types(opcode);
                self.discard(left.slots() + right.map_or(0, Type::slots));
                self.push_number(result);
            }
            IRETURN..=RETURN if self.frame.owes_construction => {
                return self.refuse("it returns without calling a constructor of its own class or its superclass");
            }
            ARETURN => self.pop_declared(descriptor::result(self.function.name.descriptor))?,
            ARRAYLENGTH => self.pop_array(None).map(|_| self.push_number(Type::Int))?,
            ATHROW => self.pop_instance(THROWABLE)?,
            _ => {}
        }
        Ok(())
    }

    fn field(&mut self, opcode: u8, field: Member) -> Checked {
        if matches!(opcode, PUTSTATIC | PUTFIELD) {
            self.pop_declared(field.descriptor)?;
        }
        match opcode {
            // A constructor may set its own class's fields first.
            PUTFIELD if field.class == self.class.name && self.frame.stack.last() == Some(&Value::FreshThis) => {
                let is_own = |own: &crate::classfile::MemberDef| {
                    (own.name, own.descriptor) == (field.name, field.descriptor) && !own.has(flag::STATIC)
                };
                if self.class.def.fields.iter().any(is_own) { self.discard(1) } else { self.pop_instance(field.class)? }
            }
            GETFIELD | PUTFIELD => self.pop_instance(field.class)?,
            _ => {}
        }
        if matches!(opcode, GETSTATIC | GETFIELD) {
            self.push_declared(field.descriptor);
        }
        Ok(())
    }

    pub(super) fn call(&mut self, dispatch: Dispatch, method: Member) -> Checked {
        let (parameters, result): (Vec<_>, _) =
            (descriptor::parameters(method.descriptor).collect(), descriptor::result(method.descriptor));
        parameters.into_iter().rev().try_for_each(|parameter| self.pop_declared(parameter))?;
        match dispatch {
            Dispatch::Special if method.name == CONSTRUCTOR && result == "V" => self.construct(method.class)?,
            _ if method.name.starts_with('<') => {
                return self.refuse(format!("it calls {} as an ordinary method", method.name));
            }
            Dispatch::Static => {}
            Dispatch::Virtual => self.pop_instance(method.class)?,
            // A `super` call starts its search at the caller's parent, whichever superclass it names.
            Dispatch::Special => {
                let parent = self.class.parent.filter(|parent| parent.extends(method.class));
                self.pop_instance(parent.map_or(method.class, |parent| parent.name))?
            }
        }
        self.push_declared(result);
        Ok(())
    }

    /// Every copy of the receiver becomes an ordinary object.
    fn construct(&mut self, owner: &str) -> Checked {
        let fresh = self.pop();
        let class = match fresh {
            Value::FreshThis if owner == self.class.name || Some(owner) == self.class.def.parent => self.class.name,
            Value::Fresh(label)
                if let Work::Action(Action::Typ(_, class)) = self.function.locations[label as usize].steps[0].work
                    && class == owner =>
            {
                class
            }
            _ => return self.refuse(format!("it calls a constructor of {} on what is not a new one", shown(owner))),
        };
        self.frame.owes_construction &= fresh != Value::FreshThis;
        let made = Value::Object(self.sets.only(class));
        let slots = self.frame.locals.iter_mut().chain(&mut self.frame.stack);
        slots.filter(|value| **value == fresh).for_each(|value| *value = made);
        Ok(())
    }

    fn local(&self, slot: u16, wanted: Type) -> Checked<Value> {
        match self.frame.locals.get(usize::from(slot)) {
            Some(&value @ Value::Number(held)) if held == wanted => Ok(value),
            Some(&value @ (Value::Object(_) | Value::Fresh(_) | Value::FreshThis)) if wanted == Type::Reference => {
                Ok(value)
            }
            _ => self
                .refuse(format!("it reads local {slot} as {}, but that is unset or of another type", wanted.keyword())),
        }
    }

    fn store(&mut self, slot: usize, value: Type) {
        let (locals, stack, width) = (&mut self.frame.locals, &mut self.frame.stack, usize::from(value.slots()));
        locals.resize(locals.len().max(slot + width), Value::Unusable);
        locals.splice(slot..slot + width, stack.drain(stack.len() - width..));
        if let Some(split @ Value::Number(Type::Long | Type::Double)) = locals[..slot].last_mut() {
            *split = Value::Unusable;
        }
    }

    fn new_array(&mut self, class: &'a str, dimensions: u8) {
        self.discard(dimensions.into());
        self.push_object(class);
    }

    fn push_number(&mut self, number: Type) {
        let slots = [Value::Number(number.computational()), Value::Unusable];
        self.frame.stack.extend(&slots[..number.slots().into()]);
    }

    pub(super) fn push_object(&mut self, class: &'a str) {
        self.frame.stack.push(Value::Object(self.sets.only(class)));
    }

    pub(super) fn push_declared(&mut self, declared: &'a str) {
        match Type::of(declared) {
            Type::Reference => self.push_object(descriptor::class_name(declared)),
            number => self.push_number(number),
        }
    }

    fn discard(&mut self, slots: u16) {
        self.frame.stack.truncate(self.frame.stack.len() - usize::from(slots));
    }

    fn pop(&mut self) -> Value {
        self.frame.stack.pop().expect("lowering refuses an underflow")
    }

    fn pop_object(&mut self) -> Checked<Classes> {
        match self.pop() {
            Value::Object(classes) => Ok(classes),
            _ => self.refuse("it uses an object before its constructor has run"),
        }
    }

    fn pop_instance(&mut self, wanted: &str) -> Checked {
        let classes = self.pop_object()?;
        for given in self.sets.members(classes) {
            if !(self.fits)(given, wanted).map_err(Fault::Link)? {
                return self.refuse(format!("it uses {} where {} is needed", shown(given), shown(wanted)));
            }
        }
        Ok(())
    }

    fn pop_declared(&mut self, declared: &str) -> Checked {
        match Type::of(declared) {
            Type::Reference => self.pop_instance(descriptor::class_name(declared))?,
            number => self.discard(number.slots()),
        }
        Ok(())
    }

    /// Of any type of element, if none is given.
    fn pop_array(&mut self, element: Option<Type>) -> Checked<Classes> {
        let classes = self.pop_object()?;
        let will_do = |class: &str| {
            class.strip_prefix('[').is_some_and(|held| element.is_none_or(|it| Type::of(held).is_stored_as(it)))
        };
        let Some(unfit) = self.sets.members(classes).iter().find(|class| !will_do(class)) else { return Ok(classes) };
        let of = element.map(|element| format!(" of {}", element.keyword())).unwrap_or_default();
        self.refuse(format!("it uses {} as an array{of}", shown(unfit)))
    }
}

//! Calls that a debugger makes, such as `toString`. They run in a copy of the VM, which lasts until the schedule goes on.

use bogorvm_frontend::classfile::descriptor::{self, Type};
use bogorvm_frontend::classfile::op::*;
use bogorvm_frontend::classfile::{ClassDef, Operation, flag, keep};
use bogorvm_frontend::program::{Method, Origin};
use bogorvm_frontend::translate::assemble::{self, Assembler};
use rustc_hash::FxHashMap;

use super::jdwp::{self, class_type, invoke_options, object_reference};
use super::session::{Session, width};
use super::wire::{Answer, Input, Output, Refusal};
use crate::state::Ref;
use crate::vm::Vm;

pub struct Sandbox {
    pub vm: Vm,
    /// Where the heap's two regions ended when it was copied. What lies below is the real VM's too.
    ends: [u32; 2],
    objects: FxHashMap<u64, Ref>,
    ids: FxHashMap<Ref, u64>,
}

impl Sandbox {
    /// An error that stands for a deadlock, or for anything else that throws nothing.
    pub fn violation(&mut self, message: &str) -> Ref {
        let define = |name| Ok(ClassDef { parent: Some("java/lang/Error"), ..assemble::class(name, Vec::new()) });
        let class = self
            .vm
            .linker
            .synthetic("bogorvm/Violation", Origin::Jdk, define)
            .expect("a JDK that has started has Error");
        let (error, message) = (self.vm.allocate(class, 0), self.vm.new_string(message));
        self.vm.fill(error, &[("detailMessage", message.word())]);
        error
    }

    pub fn has_made(&self, object: Ref) -> bool {
        object.0 >= self.ends[usize::from(!object.is_permanent())]
    }

    pub fn object(&self, id: u64) -> Option<Ref> {
        self.objects.get(&id).copied()
    }

    /// Its ids lie above all handles, and none is used by two sandboxes.
    pub fn id_of(&mut self, object: Ref, last: &mut u64) -> u64 {
        *self.ids.entry(object).or_insert_with(|| {
            *last = (*last).max(u32::MAX.into()) + 1;
            self.objects.insert(*last, object);
            *last
        })
    }
}

impl Session {
    pub(super) fn sandbox(&mut self, vm: &Vm) -> &mut Sandbox {
        let ends = [vm.state().heap.permanent_top(), vm.state().heap.top()];
        self.sandbox.get_or_insert_with(|| Sandbox {
            vm: vm.sandbox(),
            ends,
            objects: FxHashMap::default(),
            ids: FxHashMap::default(),
        })
    }

    /// A method of a class, an interface or an object, or a constructor.
    pub(super) fn invoke(&mut self, vm: &mut Vm, command: (u8, u8), input: &mut Input) -> Answer<Output> {
        let (target, thread) = (input.id()?, self.suspended_thread(vm, input.id()?)?);
        let has_receiver = command.0 == object_reference::COMMAND_SET;
        let receiver = has_receiver.then(|| input.id().map(|_| (jdwp::tag::OBJECT, target))).transpose()?;
        let method = self.method(vm, input.id()?)?;
        let creates = command == (class_type::COMMAND_SET, class_type::NEW_INSTANCE);
        let given = input.list(|input| input.byte().and_then(|tag| Ok((tag, input.number(width(type_of(tag)))?))))?;
        let is_static = method.def.has(flag::STATIC);
        let opcode = match input.int()? & invoke_options::INVOKE_NONVIRTUAL {
            _ if creates != (method.def.name == "<init>") || !creates && !is_static && receiver.is_none() => {
                return Err(Refusal::InvalidMethod);
            }
            _ if is_static => INVOKESTATIC,
            0 if !creates => INVOKEVIRTUAL,
            _ => INVOKESPECIAL,
        };
        let (caller, mut locals) = (caller(vm, method, opcode)?, Vec::new());
        let given: Vec<(u8, u64)> = receiver.filter(|_| !is_static).into_iter().chain(given).collect();
        if given.len() != descriptor::parameters(caller.def.descriptor).count() {
            return Err(Refusal::IllegalArgument);
        }
        for (given, wanted) in given.into_iter().zip(descriptor::parameters(caller.def.descriptor)) {
            locals.extend([self.argument(vm, given, wanted)?, 0].into_iter().take(Type::of(wanted).slots().into()));
        }
        // A call that is given up may have stopped half-way, with locks held.
        let mut trial = self.sandbox(vm).vm.clone();
        let result = trial.evaluate(thread, caller, &locals).ok_or(Refusal::InvalidThread)?;
        self.sandbox(vm).vm = trial;
        let (value, mut output) = (Type::of(descriptor::result(caller.def.descriptor)), Output::default());
        self.write_value(vm, result.map_or((Type::Reference, 0), |word| (value, word)), true, &mut output);
        self.write_value(vm, (Type::Reference, result.err().unwrap_or_default().word()), true, &mut output);
        Ok(output)
    }

    /// For a call's arguments.
    pub(super) fn new_array(&mut self, vm: &mut Vm, input: &mut Input) -> Answer<Output> {
        let (class, length, mut output) = (self.class(vm, input.id()?)?, input.int()?, Output::default());
        class.component().ok_or(Refusal::InvalidClass)?;
        let length = u16::try_from(length).map_err(|_| Refusal::InvalidLength)?;
        let array = self.sandbox(vm).vm.allocate(class, length.into());
        self.write_value(vm, (Type::Reference, array.word()), true, &mut output);
        Ok(output)
    }

    /// The program's own arrays cannot be changed.
    pub(super) fn set_elements(&mut self, vm: &mut Vm, input: &mut Input) -> Answer<Output> {
        let ((array, true), first) = (self.object(vm, input.id()?)?, input.int()? as u32) else {
            return Err(Refusal::NotImplemented);
        };
        let element =
            self.sandbox(vm).vm.state().heap.class(array).component().ok_or(Refusal::InvalidArray)?.descriptor();
        let (tag, value) = (element.as_bytes()[0], Type::of(&element));
        let words = input.list(|input| self.argument(vm, (tag, input.number(width(value))?), &element))?;
        let sandbox = &mut self.sandbox(vm).vm;
        if first as usize + words.len() > sandbox.state().heap.length(array) as usize {
            return Err(Refusal::InvalidLength);
        }
        sandbox.set_elements(array, first, words);
        Ok(Output::default())
    }

    /// As a register holds it.
    fn argument(&mut self, vm: &Vm, (tag, bits): (u8, u64), wanted: &str) -> Answer<u64> {
        Ok(match type_of(tag) {
            value if value != Type::of(wanted) => return Err(Refusal::TypeMismatch),
            Type::Byte => u64::from(bits as i8 as u32),
            Type::Short => u64::from(bits as i16 as u32),
            Type::Boolean => (bits != 0).into(),
            Type::Reference if bits != 0 => {
                let (object, is_sandboxed) = self.object(vm, bits)?;
                let fits = vm
                    .linker
                    .class_of_descriptor(wanted)
                    .is_ok_and(|class| self.world(vm, is_sandboxed).is_instance(object, class));
                fits.then_some(object.word()).ok_or(Refusal::TypeMismatch)?
            }
            _ => bits,
        })
    }
}

fn type_of(tag: u8) -> Type {
    Type::of(&char::from(tag).to_string())
}

/// A static method that makes the call as the program would, so that natives and models take part.
fn caller(vm: &Vm, method: &'static Method, opcode: u8) -> Answer<&'static Method> {
    let (own, creates) = (method.class.descriptor(), method.def.name == "<init>");
    let name = format!("{}$$Debugger${}_{opcode}", method.class.name, method.position());
    let helper = vm.linker.helper(&name, || {
        let parameters: String = descriptor::parameters(method.def.descriptor).collect();
        let receiver = if creates || opcode == INVOKESTATIC { "" } else { &own };
        let result = if creates { &own } else { descriptor::result(method.def.descriptor) };
        let mut code = Assembler::new("call", keep(format!("({receiver}{parameters}){result}")), flag::STATIC, 0);
        if creates {
            code.emit(Operation::Type(NEW, method.class.name)).plain(DUP);
        }
        (0..code.parameters().len()).for_each(|index| _ = code.parameter(index));
        code.emit(Operation::Invoke(opcode, method.member())).give().finish()
    });
    helper.map_err(|_| Refusal::InvalidMethod)
}

//! The command sets for threads, their groups and their frames.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::flag;

use super::jdwp::{self, thread_status};
use super::session::{Session, frames};
use super::wire::{Answer, Input, Output, Refusal};
use crate::state::{Ref, Status, ThreadId};
use crate::vm::Vm;

const GROUP_CLASS: &str = "java/lang/ThreadGroup";

/// A thread's or a group's.
fn name_of(vm: &Vm, object: Ref) -> String {
    let class = vm.state().heap.class(object).ancestry().find(|it| *it == vm.known.thread || it.name == GROUP_CLASS);
    class
        .map(|class| Ref::of(vm.peek(object, class, "name")))
        .filter(|it| !it.is_null())
        .map(|it| vm.rust_string(it))
        .unwrap_or_default()
}

fn parent_of(vm: &Vm, group: Ref) -> Ref {
    let class = vm.state().heap.class(group).ancestry().find(|class| class.name == GROUP_CLASS);
    class.map_or(Ref::NULL, |class| Ref::of(vm.peek(group, class, "parent")))
}

fn group_of(vm: &Vm, thread: Ref) -> Ref {
    vm.state().threads.find(thread).map_or(Ref::NULL, |_| Ref::of(vm.peek_thread_field(thread, "group")))
}

impl Session {
    /// Those of the live threads, and their ancestors, each with its parent.
    pub(super) fn groups(&self, vm: &Vm) -> Vec<(Ref, Ref)> {
        let known = |group: Ref| Some(group).filter(|group| !group.is_null());
        let lineage =
            |thread| std::iter::successors(known(group_of(vm, thread)), move |&group| known(parent_of(vm, group)));
        let mut groups: Vec<Ref> = vm.state().threads.live().flat_map(|(_, thread)| lineage(thread.object)).collect();
        groups.sort_by_key(|group| group.0);
        groups.dedup();
        groups.into_iter().map(|group| (group, parent_of(vm, group))).collect()
    }

    fn thread_object(&self, vm: &Vm, id: u64) -> Answer<Ref> {
        let (thread, is_sandboxed) = self.object(vm, id)?;
        (!is_sandboxed && vm.is_instance(thread, vm.known.thread)).then_some(thread).ok_or(Refusal::InvalidThread)
    }

    pub(super) fn suspended_thread(&self, vm: &Vm, id: u64) -> Answer<ThreadId> {
        let thread = vm.state().threads.find(self.thread_object(vm, id)?).ok_or(Refusal::InvalidThread)?;
        self.threads.get(&id).filter(|&&count| count > 0).map(|_| thread).ok_or(Refusal::ThreadNotSuspended)
    }

    pub(super) fn thread_reference(
        &mut self,
        vm: &mut Vm,
        command: u8,
        input: &mut Input,
        output: &mut Output,
    ) -> Answer {
        use jdwp::thread_reference::*;
        let (NAME..=CURRENT_CONTENDED_MONITOR | SUSPEND_COUNT | OWNED_MONITORS_STACK_DEPTH_INFO) = command else {
            return Err(Refusal::NotImplemented);
        };
        let id = input.id()?;
        let (object, suspensions) = (self.thread_object(vm, id)?, self.threads.get(&id).copied().unwrap_or(0));
        match command {
            NAME => _ = output.text(&name_of(vm, object)),
            SUSPEND => _ = self.threads.entry(id).and_modify(|count| *count = count.saturating_add(1)),
            RESUME => _ = self.threads.entry(id).and_modify(|count| *count = count.saturating_sub(1)),
            STATUS => {
                let status = match vm.state().threads.find(object).map(|thread| vm.state().threads[thread].status) {
                    None | Some(Status::Ended) => thread_status::ZOMBIE,
                    Some(Status::Runnable | Status::Woken) => thread_status::RUNNING,
                    Some(Status::Sleeping) => thread_status::SLEEPING,
                    Some(Status::Entering | Status::Notified | Status::Leaving | Status::Initialising) => {
                        thread_status::MONITOR
                    }
                    Some(Status::Waiting | Status::Acquiring | Status::Awaiting | Status::Joining | Status::Parked) => {
                        thread_status::WAIT
                    }
                };
                output.int(status).int((suspensions > 0).into());
            }
            THREAD_GROUP => {
                let group = group_of(vm, object);
                output.id(vm.handles.of(group));
            }
            SUSPEND_COUNT => _ = output.int(suspensions as i32),
            _ => {
                self.suspended_thread(vm, id).and_then(|thread| self.look_inside(vm, thread, command, input, output))?
            }
        }
        Ok(())
    }

    /// Frames and monitors. A modelled lock counts as a monitor, since that is what a reader of a deadlock looks for.
    fn look_inside(
        &mut self,
        vm: &mut Vm,
        id: ThreadId,
        command: u8,
        input: &mut Input,
        output: &mut Output,
    ) -> Answer {
        use jdwp::thread_reference::*;
        let (frames, thread) = (frames(vm, id), vm.state().threads[id]);
        match command {
            FRAMES => {
                let rest = frames.get(input.int()? as usize..).ok_or(Refusal::InvalidIndex)?;
                let wanted = match input.int()? {
                    -1 => rest,
                    length => rest.get(..length as usize).ok_or(Refusal::InvalidLength)?,
                };
                output.list(wanted, |output, (depth, frame)| _ = output.id(*depth as u64 + 1).place(frame.place()));
            }
            FRAME_COUNT => _ = output.int(frames.len() as i32),
            CURRENT_CONTENDED_MONITOR => {
                use Status::*;
                let is_monitor = matches!(thread.status, Entering | Notified | Leaving | Waiting | Acquiring);
                self.write_value(vm, (Type::Reference, if is_monitor { thread.on.word() } else { 0 }), false, output);
            }
            OWNED_MONITORS | OWNED_MONITORS_STACK_DEPTH_INFO => {
                let held: Vec<_> = vm.locks_of(id).filter(|hold| !vm.state().heap.is_statics(hold.monitor)).collect();
                output.list(held, |output, hold| {
                    self.write_value(vm, (Type::Reference, hold.monitor.word()), false, output);
                    if command == OWNED_MONITORS_STACK_DEPTH_INFO {
                        output.int(
                            frames
                                .iter()
                                .rposition(|(_, it)| it.code.key == hold.taken_at.code.key)
                                .map_or(-1, |nth| nth as i32),
                        );
                    }
                });
            }
            _ => return Err(Refusal::NotImplemented),
        }
        Ok(())
    }

    pub(super) fn thread_group(&mut self, vm: &mut Vm, command: u8, input: &mut Input, output: &mut Output) -> Answer {
        use jdwp::thread_group_reference::*;
        let (NAME | PARENT | CHILDREN) = command else { return Err(Refusal::NotImplemented) };
        let (group, false) = self.object(vm, input.id()?)? else { return Err(Refusal::InvalidThreadGroup) };
        if !vm.state().heap.class(group).extends(GROUP_CLASS) {
            return Err(Refusal::InvalidThreadGroup);
        }
        let (parent, groups) = (parent_of(vm, group), self.groups(vm));
        let threads: Vec<Ref> =
            vm.state().threads.live().map(|(_, it)| it.object).filter(|&it| group_of(vm, it) == group).collect();
        match command {
            NAME => output.text(&name_of(vm, group)),
            PARENT => output.id(vm.handles.of(parent)),
            _ => output
                .list(threads, |output, thread| _ = output.id(vm.handles.of(thread)))
                .list(groups.into_iter().filter(|it| it.1 == group), |output, (child, _)| {
                    _ = output.id(vm.handles.of(child))
                }),
        };
        Ok(())
    }

    pub(super) fn stack_frame(&mut self, vm: &mut Vm, command: u8, input: &mut Input, output: &mut Output) -> Answer {
        use jdwp::stack_frame::*;
        let (GET_VALUES | THIS_OBJECT) = command else { return Err(Refusal::NotImplemented) };
        let stack = vm.state().threads.stack(self.suspended_thread(vm, input.id()?)?);
        let frame = stack.frames.get((input.id()? as usize).wrapping_sub(1)).ok_or(Refusal::InvalidFrame)?;
        if command == THIS_OBJECT {
            let receiver = stack.local(frame, 0, Type::Reference).filter(|_| !frame.code.method.def.has(flag::STATIC));
            self.write_value(vm, (Type::Reference, receiver.unwrap_or(0)), false, output);
            return Ok(());
        }
        let values = input.list(|input| {
            let slot = u16::try_from(input.int()?)
                .ok()
                .filter(|&slot| slot < frame.code.thrown)
                .ok_or(Refusal::InvalidSlot)?;
            let value = Type::of(&char::from(input.byte()?).to_string());
            Ok((value, stack.local(frame, slot, value).ok_or(Refusal::TypeMismatch)?))
        })?;
        output.list(values, |output, value| self.write_value(vm, value, false, output));
        Ok(())
    }
}

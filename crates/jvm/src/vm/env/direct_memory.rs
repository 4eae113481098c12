//! Memory outside the Java heap, kept inside it so that it is undone, hashed and checked for races like any array.
//!
//! # Algorithm
//!
//! Each allocation is a *block* with a `byte[]`. A thread lists the blocks that it has made in its *arena*, a permanent
//! object that is named by the thread's id. An address holds that id, the block's index and an offset, so it does not depend
//! on the schedule, and threads that allocate do not conflict. `bogorvm.runtime.DirectMemory` makes the blocks.
//!
//! # Invariants
//!
//! Looking an address up passes no gate. An arena's entry is written once, before its address exists. Freeing a block
//! writes all of its bytes in the operation that drops them, so it conflicts with every access, and both orders are tried.
//! A lookup that finds nothing ends the check.
//!
//! # Limits
//!
//! An address is never used twice, which catches every use after a free. So a loop that allocates and frees for ever has no
//! finite state space.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::Field;

use super::{Env, Objects};
use crate::state::{Heap, Ref};
use crate::vm::{Location, Mode, Outcome};

const ARENA: &str = "bogorvm/runtime/DirectMemory";

/// One more than a block needs, so that an access that runs off one block does not land in the next.
const OFFSET_BITS: u32 = 29;
const INDEX_BITS: u32 = 20;
const THREAD_BITS: u32 = 63 - INDEX_BITS - OFFSET_BITS;
const MAX_BLOCK_BYTES: u64 = 1 << (OFFSET_BITS - 1);

impl Env<'_> {
    /// The running thread's arena, if a block of this size may be added to it.
    pub fn own_arena(&mut self, size: u64) -> Outcome<Ref> {
        if size > MAX_BLOCK_BYTES {
            let most = MAX_BLOCK_BYTES >> 20;
            return Err(self.unsupported(format!(
                "the program allocates {size} bytes of direct memory at once, and a block of over {most} MiB has no model"
            )));
        }
        let thread = self.thread();
        self.vm.tell_apart(thread);
        let id = self.id_of_thread();
        self.arena(id)
    }

    /// Drops the block that starts at this address, and gives its bytes.
    pub fn free_block(mut self, address: u64) -> Outcome<Ref> {
        let (block, bytes, offset) = self.block_at(address, "frees")?;
        if offset != 0 {
            return Err(self.unsupported("the program frees direct memory at an address inside a block"));
        }
        let holder = Location::field(block, self.field_of(block, "bytes"));
        let content = Location::elements(&self.vm.state.heap, bytes, 0, self.length(bytes));
        self.0.vm.touch(&[holder.touch(Mode::Plain, true), content.touch(Mode::Plain, true)])?;
        self.0.vm.write(holder, Mode::Plain, 0);
        Ok(bytes)
    }
}

impl Objects<'_> {
    /// Where the block with this index in the running thread's arena starts.
    pub fn address_of_block(&self, index: u64) -> Outcome<u64> {
        let id = self.id_of_thread();
        if index >> INDEX_BITS != 0 || id >> THREAD_BITS != 0 {
            let (blocks, threads) = (1u32 << INDEX_BITS, 1u32 << THREAD_BITS);
            return Err(self.unsupported(format!(
                "direct memory has a model only for {blocks} allocations in each thread whose id is below {threads}"
            )));
        }
        Ok((id << INDEX_BITS | index) << OFFSET_BITS)
    }

    /// These bytes of direct memory. A JVM does anything at all if they are not within a live block, so that ends the check.
    pub fn direct_memory(&mut self, address: u64, length: u64, value: Type) -> Outcome<Location> {
        let (_, bytes, offset) = self.block_at(address, "uses")?;
        let start = Heap::element_offset(Type::Byte, 0) + offset;
        Location::in_array(&self.vm.state.heap, bytes, start, length, value).ok_or_else(|| {
            self.unsupported(match value {
                Type::Reference => "Unsafe accesses a reference in direct memory, which holds only numbers".to_owned(),
                _ => format!(
                    "the program uses {length} bytes at offset {offset} of a block of direct memory that has only {}",
                    self.length(bytes)
                ),
            })
        })
    }

    /// The live block that an address belongs to, its bytes, and the offset of the address.
    fn block_at(&mut self, address: u64, verb: &str) -> Outcome<(Ref, Ref, u64)> {
        let (id, offset) = (address >> (INDEX_BITS + OFFSET_BITS), address & ((1 << OFFSET_BITS) - 1));
        let index = (address >> OFFSET_BITS) as u32 & ((1 << INDEX_BITS) - 1);
        let arena = self.arena(id)?;
        let blocks = self.reference_in(arena, "blocks");
        let is_listed = !blocks.is_null() && index < self.length(blocks);
        let block = if is_listed { Ref::of(self.element(blocks, index)) } else { Ref::NULL };
        if block.is_null() {
            return Err(
                self.unsupported(format!("the program {verb} memory at {address:#x}, which it never allocated"))
            );
        }
        match self.reference_in(block, "bytes") {
            Ref::NULL => Err(self.unsupported(format!("the program {verb} direct memory that has been freed"))),
            bytes => Ok((block, bytes, offset)),
        }
    }

    fn arena(&mut self, thread_id: u64) -> Outcome<Ref> {
        let class = self.class(ARENA)?;
        self.named_object(class, &thread_id.to_string(), |_| Ok(Vec::new()))
    }

    fn id_of_thread(&self) -> u64 {
        self.constant(self.thread(), self.known().thread, "tid")
    }

    fn field_of(&self, object: Ref, name: &str) -> &'static Field {
        self.class_of(object).field(name).expect("the stubs of direct memory declare this field")
    }

    fn reference_in(&self, object: Ref, name: &str) -> Ref {
        Ref::of(self.vm.read_own_field(object, self.field_of(object, name)))
    }
}

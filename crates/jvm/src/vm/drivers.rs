//! Atomic blocks and `stopIfVisited`, with which a test driver shapes the search.

use bogorvm_engine::footprint::Resource;

use super::{Assumption, Halt, Outcome, Role, Trap, Vm};
use crate::state::Ref;

impl Vm {
    /// The whole block is one commit, so it starts a step.
    pub fn begin_atomic(&mut self) -> Outcome {
        self.gate(Role::Blocking, Resource::Everything.change())?;
        self.findings.assumptions.insert(Assumption::AtomicBlocks);
        let depth = self
            .thread()
            .atomic
            .checked_add(1)
            .ok_or_else(|| self.unsupported("atomic blocks are nested too deeply"))?;
        self.state.threads.change(self.current).atomic = depth;
        Ok(())
    }

    pub fn end_atomic(&mut self) -> Outcome {
        let fault = "java/lang/IllegalMonitorStateException";
        let depth =
            self.thread().atomic.checked_sub(1).ok_or_else(|| self.throw_new(fault, "no atomic block is open"))?;
        self.state.threads.change(self.current).atomic = depth;
        Ok(())
    }

    /// Like an exit, it cuts the other threads off, so they must have had their turn before it.
    pub(super) fn discard(&mut self) -> Outcome {
        self.branch_point()?;
        self.gate(Role::Blocking, Resource::Everything.change())?;
        self.findings.assumptions.insert(Assumption::DroppedRuns);
        Err(Trap::halt(Halt::Discarded))
    }

    /// Hands the search a hash of an object graph. The search does the remembering, so a step means the same each time.
    pub fn visit_graph(&mut self, root: Ref) -> Outcome {
        if !self.is_searching() {
            return Ok(());
        } else if self.step.visited.is_some() {
            return Err(Trap::Pause);
        }
        self.gate(Role::Commit, Resource::Everything.read())?;
        self.findings.assumptions.insert(Assumption::VisitedGraphs);
        self.step.visited = Some(self.state.graph_digest(root));
        Ok(())
    }
}

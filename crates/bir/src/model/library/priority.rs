//! Fixed-priority scheduling on one processor.

use std::sync::Arc;

use crate::model::{Extension, Operation, Scheduler, State, Thread, Value};

/// Of a thread that needs no processor, such as a timer or the environment.
const OUTSIDE: i32 = i32::MIN;

pub struct Priority;

impl Extension for Priority {
    fn name(&self) -> &str {
        "Priority"
    }

    fn members(&self) -> &str {
        "actiondef set(int priority);
         actiondef ignore();"
    }

    fn operation(&self, name: &str) -> Option<Operation> {
        Some(match name {
            "set" => |call| call.set_priority((call.arguments()[0].integer() as i32).max(OUTSIDE + 1)).map(Value::from),
            "ignore" => |call| call.set_priority(OUTSIDE).map(Value::from),
            _ => return None,
        })
    }

    fn scheduler(&self) -> Option<Arc<dyn Scheduler>> {
        Some(Arc::new(Priority))
    }
}

impl Scheduler for Priority {
    fn assumption(&self) -> String {
        "one processor, which always runs a ready thread of the highest priority".to_owned()
    }

    fn select(&self, _: &State, ready: &mut Vec<Thread>) {
        let highest = ready.iter().map(|thread| thread.priority).max();
        ready.retain(|thread| Some(thread.priority) == highest || thread.priority == OUTSIDE);
    }
}

//! The extensions that every model can use. They need nothing but the public interface.

mod cad;
mod correlator;
mod priority;
mod queue;
mod set;
mod time;

use std::sync::Arc;

use super::Extension;

pub fn all() -> Vec<Arc<dyn Extension>> {
    vec![
        Arc::new(set::Set),
        Arc::new(queue::Queue),
        Arc::new(cad::Cad),
        Arc::new(correlator::Correlator),
        Arc::new(priority::Priority),
        Arc::new(time::Time),
    ]
}

//! Which of the application's lines a data race is shown at.

use bogorvm_base::Site;
use bogorvm_frontend::program::{Class, Origin};

use super::Vm;
use super::memory::Touch;

impl Vm {
    /// The application's site that the running operation serves, unless a thread-safe JDK class lies between.
    #[inline]
    pub(super) fn blameable_caller(&self, touch: &Touch) -> Option<Site> {
        let object = touch.at.object;
        let mut places = self.stack.frames.iter().rev().map(|frame| frame.place());
        let is_excuse = |class: &Class| class.races_on_purpose && !self.state.heap.class(object).is_for_one_thread;
        let place = places.find(|place| place.class().origin == Origin::Application || is_excuse(place.class()))?;
        (place.class().origin == Origin::Application).then(|| place.site())
    }
}

//! Which of the application's lines a data race is shown at.

use bogorvm_base::Site;
use bogorvm_frontend::program::Origin;

use super::Vm;
use super::memory::Touch;

impl Vm {
    /// The application's site that the running operation serves.
    ///
    /// Races are excused by variable, when they are listed. The elements of an `Object[]` are no variable that a list
    /// could name, so there the class that makes the access decides, and it then has no site.
    #[inline]
    pub(super) fn blameable_caller(&self, touch: &Touch) -> Option<Site> {
        let is_element = || self.state.heap.class(touch.at.object).component().is_some();
        if self.stack.top().place().class().races_on_elements && is_element() {
            return None;
        }
        let mut places = self.stack.frames.iter().rev().map(|frame| frame.place());
        places.find(|place| place.class().origin == Origin::Application).map(|place| place.site())
    }
}

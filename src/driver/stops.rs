//! Walking through a lecturer's stops.

use qboard_lab::scenario::{Key, Scenario};
use qboard_lab::simulation::Position;
use qboard_lab::study::MAX_EXACT;

use super::{Driver, Move};

impl Driver {
    /// 0 is the state that the board opened in.
    pub fn current_stop(&self) -> usize {
        self.0.borrow().stop.as_ref().map_or(0, |(index, _)| *index)
    }

    /// A board at the end of its run is to stay at the end, however long a stop makes the run.
    fn as_left(&self) -> Scenario {
        let mut scenario = self.scenario();
        if self.0.borrow().wanted == Some(Position::END) {
            scenario.set(&Key::Top("step".into()), MAX_EXACT.into(), usize::MAX);
        }
        scenario
    }

    /// A stop that only moves keeps whatever was changed by hand. Any other sets the board as it was planned.
    pub fn go_to_stop(&self, index: usize) {
        let (from, opening) = self.0.borrow().stop.clone().unwrap_or_else(|| (0, self.as_left()));
        let (Ok(mut left), Ok(target)) = (opening.at_stop(from), opening.at_stop(index)) else { return };
        self.0.borrow_mut().stop = (index > 0).then_some((index, opening));
        let mut settings = target.clone();
        match (left.take_step(), settings.take_step()) {
            _ if from == index => {}
            (_, Some(step)) if left == settings => self.go(Move::To(Position::step(step))),
            _ => self.edit(|inner| {
                inner.remember();
                (inner.given, inner.wanted, inner.state.draft) = (target, None, None);
                (inner.state.playing, inner.player) = (false, None);
                inner.moves.clear();
            }),
        }
    }
}

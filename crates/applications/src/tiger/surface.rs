//! A value function over beliefs: the upper surface of some straight lines.

use serde::{Deserialize, Serialize};

use super::Action;

/// An alpha vector: what one plan earns with the tiger on the left, and with it on the right.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub if_left: f64,
    pub if_right: f64,
    /// The plan's first action.
    pub action: Action,
}

/// The lines that are highest at some belief, in order from belief 0 to belief 1. There is at least one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surface(Vec<Line>);

impl Line {
    pub fn at(self, belief: f64) -> f64 {
        belief * self.if_left + (1.0 - belief) * self.if_right
    }

    fn slope(self) -> f64 {
        self.if_left - self.if_right
    }

    /// The belief at which a `steeper` line rises above this one.
    fn crossing(self, steeper: Self) -> f64 {
        ((self.if_right - steeper.if_right) / (steeper.slope() - self.slope())).clamp(0.0, 1.0)
    }
}

impl Surface {
    /// The value of having no steps left.
    pub(super) fn zero() -> Self {
        Self(vec![Line { if_left: 0.0, if_right: 0.0, action: Action::Listen }])
    }

    /// Prunes `lines`: it drops each one that is nowhere more than `tolerance` above its neighbours.
    pub(super) fn of(mut lines: Vec<Line>, tolerance: f64) -> Self {
        lines.sort_by(|one, other| one.slope().total_cmp(&other.slope()));
        let mut kept: Vec<Line> = Vec::with_capacity(lines.len());
        for line in lines {
            // The steepest line so far does best at belief 1.
            if kept.last().is_some_and(|last| line.if_left <= last.if_left + tolerance) {
                continue;
            }
            while let [earlier @ .., last] = &kept[..] {
                // The last line leads by most where its two neighbours cross.
                let belief = earlier.last().map_or(0.0, |before| before.crossing(line));
                if last.at(belief) > line.at(belief) + tolerance {
                    break;
                }
                kept.pop();
            }
            kept.push(line);
        }
        Self(kept)
    }

    pub fn lines(&self) -> &[Line] {
        &self.0
    }

    pub fn value(&self, belief: f64) -> f64 {
        self.0.iter().map(|line| line.at(belief)).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The belief up to which the line at `index` is the highest.
    pub fn end_of(&self, index: usize) -> f64 {
        self.0.get(index + 1).map_or(1.0, |&next| self.0[index].crossing(next))
    }

    /// The pairs of a line from each surface that are highest at the same belief. No other pair has a useful sum.
    pub(super) fn pairs_with(&self, other: &Self) -> Vec<(Line, Line)> {
        let (mut pairs, mut own, mut theirs) = (Vec::new(), 0, 0);
        loop {
            pairs.push((self.0[own], other.0[theirs]));
            match (own + 1 < self.0.len(), theirs + 1 < other.0.len()) {
                (false, false) => return pairs,
                (true, true) if self.end_of(own) <= other.end_of(theirs) => own += 1,
                (true, false) => own += 1,
                _ => theirs += 1,
            }
        }
    }

    /// Each stretch of beliefs that has one best action: that action, and the belief at which the stretch ends.
    pub fn regions(&self) -> Vec<(Action, f64)> {
        let is_last = |&index: &usize| self.0.get(index + 1).is_none_or(|next| next.action != self.0[index].action);
        (0..self.0.len()).filter(is_last).map(|index| (self.0[index].action, self.end_of(index))).collect()
    }
}

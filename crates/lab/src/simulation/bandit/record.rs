//! What a watched run remembers: how its pulls were spread over time, and the latest of them.

use std::rc::Rc;

use qboard_engine::bandits::{Pull, Trial};
use qboard_engine::mdp::ActionSpace;
use qboard_engine::numeral::count;

use crate::catalogue::listings::LOG;
use crate::explanation::{Typesetter, highest};
use crate::frame::{History, Listing};

const MOST_SNAPSHOTS: usize = 120;
const MOST_LINES: usize = 6;

#[derive(Clone, Default)]
pub struct Record {
    /// The pulls of each arm, after every `stride` pulls in all. When there are too many, every other one goes.
    snapshots: Vec<Rc<[f64]>>,
    stride: u64,
    /// The latest pulls, each with its number and the total earned by then.
    latest: Vec<(u64, Pull, f64)>,
    most_latest: usize,
    pulls: u64,
}

impl Record {
    pub fn new(most_latest: usize) -> Self {
        Self { stride: 1, most_latest, ..Self::default() }
    }

    /// The number of pulls after which [`Self::note`] must next be called.
    pub fn next_stop(&self) -> u64 {
        if self.most_latest > 0 { self.pulls + 1 } else { (self.snapshots.len() as u64 + 1) * self.stride }
    }

    pub fn note(&mut self, trial: &Trial) {
        self.pulls = trial.pulls();
        self.latest.extend(trial.environment().last.map(|pull| (self.pulls, pull, trial.environment().earned)));
        if self.latest.len() > self.most_latest.max(1) {
            self.latest.remove(0);
        }
        if self.pulls.is_multiple_of(self.stride) {
            self.snapshots.push(trial.means().pulls[..].into());
        }
        if self.snapshots.len() == MOST_SNAPSHOTS {
            self.snapshots = self.snapshots.iter().skip(1).step_by(2).cloned().collect();
            self.stride *= 2;
        }
    }

    pub fn last_pull(&self) -> Option<Pull> {
        self.latest.last().map(|&(_, pull, _)| pull)
    }

    /// How the pulls of the most pulled arms grew over time.
    pub fn history(&self, trial: &Trial) -> History {
        let now = &trial.means().pulls;
        let most = (1..now.len()).fold(0, |most, arm| if now[arm] > now[most] { arm } else { most });
        let line = |arm: usize| {
            (arm, [0.0].into_iter().chain(self.snapshots.iter().map(|pulls| pulls[arm])).chain([now[arm]]).collect())
        };
        let x = (0..=self.snapshots.len() as u64).map(|index| index * self.stride).chain([self.pulls]);
        History {
            x: x.map(|x| x as f64).collect(),
            lines: highest(now, most, MOST_LINES).into_iter().map(line).collect(),
        }
    }

    pub fn log(&self, space: &ActionSpace, typesetter: &Typesetter) -> Listing {
        let mut listing = Listing::new(LOG, &["Pull", "Arm", "Reward", "Total"]);
        for &(number, Pull { arm, reward, .. }, earned) in self.latest.iter().take(self.most_latest) {
            listing.rows.push(vec![
                count(number),
                space.actions[arm].to_owned(),
                typesetter.estimate(reward),
                typesetter.estimate(earned),
            ]);
        }
        Listing { marked: listing.rows.len().checked_sub(1), note: "press Reveal to see how you did".into(), ..listing }
    }
}

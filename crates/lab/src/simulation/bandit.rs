//! A bandit strategy as a [`Simulation`].

use std::rc::Rc;

use qboard_engine::bandits::{Bandit, Trial};
use qboard_engine::mdp::ActionSpace;
use qboard_engine::numeral::count;
use qboard_engine::parameter::{Parameter, Settings};
use qboard_engine::random::RunSeed;
use qboard_engine::schedule::Per;
use qboard_engine::{Job, Pace, Result};

use super::{CurveKind, Family, Gaze, Launcher, Position, SEED, STEPS, Scale, Simulation, runs};
use crate::explanation::Typesetter;
use crate::frame::{ArmPicture, Frame, Picture, Tables, greedy};
use qboard_engine::statistics::{Marks, Trace};

pub static FAMILY: Family = Family {
    name: "bandits",
    for_bandits: true,
    plans: false,
    parameters: &[Parameter { label: "Pulls", ..STEPS }, runs(100), SEED],
    schedules_count: Per::Step,
    step_name: "pull",
    round_name: None,
    opening: Position::step(60),
    curves: |_| CURVES.iter().collect(),
};

pub static CURVES: [CurveKind; 3] = [
    CurveKind { name: "regret", tab: "Regret", caption: "Cumulative regret", scale: Scale::Total },
    CurveKind { name: "reward", tab: "Reward", caption: "Reward of each pull", scale: Scale::Noisy },
    CurveKind { name: "best_arm", tab: "Best arm", caption: "How often the best arm is pulled", scale: Scale::Share },
];

pub fn launcher(start: fn(&Bandit, &Settings, RunSeed) -> Trial, bandit: Bandit, settings: Settings) -> Launcher {
    let (seed, marks) = (settings.count(SEED), Marks::new(settings.count(STEPS)));
    Box::new(move |run| {
        let trial = start(&bandit, &settings, RunSeed { seed, run });
        Box::new(Pulling { trial, space: bandit.space.clone(), binary: bandit.arms.are_binary(), marks })
    })
}

#[derive(Clone)]
struct Pulling {
    trial: Trial,
    space: Rc<ActionSpace>,
    binary: bool,
    marks: Marks,
}

impl Simulation for Pulling {
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>> {
        Box::pin(async move {
            let (end, arms) = (limit.step.min(limit.round).min(self.marks.length), self.space.choice_count());
            while self.trial.pulls() < end {
                let pulls = (Pace::CHUNK.div_ceil(arms) as u64).min(end - self.trial.pulls());
                self.trial.run_until(self.trial.pulls() + pulls, &mut self.marks, trace);
                pace.report(self.trial.pulls() as f64 / self.marks.length as f64);
                pace.spend(pulls as usize * arms).await;
            }
            Ok(())
        })
    }

    fn position(&self) -> Position {
        Position { step: self.trial.pulls(), round: self.trial.pulls() }
    }

    fn is_finished(&self) -> bool {
        self.trial.pulls() >= self.marks.length
    }

    fn checkpoint(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn tables(&self) -> Tables {
        let q = &self.trial.means().q;
        Tables { values: vec![q.max(0)], q: q.all().to_vec(), best: greedy(&self.space, q.all()), ..Tables::default() }
    }

    fn frame(&self, _: Gaze) -> Frame {
        let (pull, update) = self.trial.clone().pull();
        let (trial, pulls) = (&self.trial, self.trial.pulls());
        let true_means: Vec<f64> = self.trial.true_means().collect();
        let typesetter = Typesetter::for_bandit(&self.space, &true_means);
        let arm_picture = |(arm, &true_mean): (usize, &f64)| ArmPicture {
            true_mean,
            pulls: trial.means().pulls[arm] as u64,
            belief: trial.belief(arm),
            score: update.contest.as_ref().map(|contest| contest.scores[arm].value),
        };
        let lead = if self.is_finished() { "If it went on".into() } else { format!("Pull {}", count(pulls + 1)) };
        let heading =
            format!("{lead}: arm {} pays {}", &self.space.actions[pull.arm], typesetter.estimate(pull.reward));
        Frame {
            position: self.position(),
            finished: self.is_finished(),
            status: format!("pull {} of {}", count(pulls), count(self.marks.length)),
            plot_x: pulls as f64,
            ideal: None,
            listings: Vec::new(),
            decimals: typesetter.decimals,
            tables: self.tables(),
            picture: Picture::Arms {
                arms: true_means.iter().enumerate().map(arm_picture).collect(),
                chosen: pull.arm,
                binary: self.binary,
            },
            explanation: typesetter.explain(heading, &update, String::new()),
        }
    }
}

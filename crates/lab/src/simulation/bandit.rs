//! A bandit strategy as a [`Simulation`].

mod record;

use std::rc::Rc;

use qboard_engine::bandits::{Bandit, Pull, Trial};
use qboard_engine::expr::Role;
use qboard_engine::numeral::count;
use qboard_engine::random::RunSeed;
use qboard_engine::statistics::{Marks, Trace};
use qboard_engine::{Job, Pace, Result};
use record::Record;

use super::{Launcher, Simulation};
use crate::catalogue::{Author, Position, SEED, STEPS, Start};
use crate::explanation::{Explanation, Typesetter};
use crate::frame::{ArmPicture, ArmsPicture, Frame, Phase, Picture, Tables, greedy};
use crate::json::At;
use crate::study::ViewOptions;
use crate::variant::{Source, Variant};

pub fn launcher(bandit: &Bandit, variant: &Variant) -> Result<Launcher> {
    let (bandit, settings, start) = (Rc::new(bandit.clone()), variant.settings.clone(), variant.algorithm.start);
    let (author, mut choices) = (variant.algorithm.author(), variant.experience.choices.clone().unwrap_or_default());
    if let Source::Moves(moves) = variant.source() {
        let arm = |(index, name): (usize, &String)| {
            let unknown = || qboard_engine::Error::unknown("arm", name, &mut bandit.space.actions.iter());
            Ok(bandit.space.actions.position(name).ok_or_else(unknown).at(format_args!("moves: pull {}", index + 1))?
                as u16)
        };
        choices = moves.iter().enumerate().map(arm).collect::<Result<Vec<_>>>()?.into();
    }
    let pulls = if author.is_some() { choices.len() as u64 / variant.runs() } else { settings.count(STEPS) };
    Ok(Box::new(move |run| {
        let seed = RunSeed { seed: settings.count(SEED), run };
        let trial = match start {
            Start::Strategy(start) => start(&bandit, &settings, seed),
            _ => Trial::replaying(&bandit, choices[(run * pulls) as usize..][..pulls as usize].into(), seed),
        };
        Box::new(Pulling { trial, bandit: bandit.clone(), author, marks: Marks::new(pulls), record: None })
    }))
}

#[derive(Clone)]
struct Pulling {
    trial: Trial,
    bandit: Rc<Bandit>,
    author: Option<Author>,
    marks: Marks,
    /// The history of the pulls, which is kept only for a run that is watched.
    record: Option<Record>,
}

impl Pulling {
    /// Explains the next pull, and gives that pull and each arm's score. After the last given pull, it shows that one.
    fn explain(&self, typesetter: &Typesetter) -> (Explanation, Option<Pull>, Vec<f64>) {
        let name = |pull: Pull| format!("{} pays {}", typesetter.action(pull.arm), typesetter.estimate(pull.reward));
        if let Some(author) = self.author
            && self.is_finished()
        {
            let last = self.record.as_ref().and_then(Record::last_pull);
            let (heading, remark) = match (author, last) {
                (Author::Reader, Some(pull)) => (format!("Pull {}: {}", count(self.trial.pulls()), name(pull)), None),
                (Author::Reader, None) => {
                    ("Your pull".into(), Some("Tap an arm to pull it; after that, the digits do too."))
                }
                (Author::Code, _) if self.trial.pulls() == 0 => {
                    ("Not run yet".into(), Some("Press Run to grade the code."))
                }
                (Author::Code, _) => ("The first round is over".into(), Some("Go back to replay it pull by pull.")),
            };
            return (
                Explanation { heading, remark: remark.map(Into::into), ..Explanation::default() },
                last,
                Vec::new(),
            );
        }
        let (pull, mut update) = self.trial.clone().pull();
        if let Some(author) = self.author {
            update.because("given", if author == Author::Code { "the code chose it" } else { "you chose it" });
        }
        let lead =
            if self.is_finished() { "If it went on".into() } else { format!("Pull {}", count(self.trial.pulls() + 1)) };
        let scores =
            update.contest.iter().flat_map(|contest| &contest.scores).filter(|score| score.role == Role::Evidence);
        let scores = scores.map(|score| score.value).collect();
        (typesetter.explain(format!("{lead}: {}", name(pull)), update, String::new()), Some(pull), scores)
    }
}

impl Simulation for Pulling {
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>> {
        Box::pin(async move {
            let (end, arms) = (limit.step.min(limit.round).min(self.marks.length), self.bandit.arms.count());
            while self.trial.pulls() < end {
                let (from, due) = (self.trial.pulls(), self.record.as_ref().map_or(end, Record::next_stop));
                self.trial.run_until(
                    (from + Pace::CHUNK.div_ceil(arms) as u64).min(end).min(due),
                    &mut self.marks,
                    trace,
                );
                if let Some(record) = &mut self.record {
                    record.note(&self.trial);
                }
                pace.report(self.trial.pulls() as f64 / self.marks.length as f64);
                pace.spend((self.trial.pulls() - from) as usize * arms).await;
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

    fn watch(&mut self, pulls: usize) {
        self.record = Some(Record::new(if self.author == Some(Author::Reader) { pulls } else { 0 }));
    }

    fn score(&self) -> Option<[f64; 2]> {
        (self.trial.pulls() > 0).then(|| [self.trial.environment().earned, self.trial.regret()])
    }

    fn tables(&self) -> Tables {
        let q = &self.trial.means().q;
        Tables {
            values: vec![q.max(0)],
            q: q.all().to_vec(),
            best: greedy(&self.bandit.space, q.all()),
            ..Tables::default()
        }
    }

    fn frame(&self, options: ViewOptions) -> Frame {
        let (trial, pulls, space) = (&self.trial, self.trial.pulls(), &self.bandit.space);
        let true_means: Vec<f64> = trial.environment().true_means().collect();
        let typesetter = Typesetter::for_bandit(space, &true_means);
        let (explanation, pull, scores) = self.explain(&typesetter);
        let arm_picture = |(arm, &true_mean): (usize, &f64)| ArmPicture {
            true_mean: (!options.hides_model).then_some(true_mean),
            pulls: trial.means().pulls[arm] as u64,
            belief: trial.belief(arm),
            score: scores.get(arm).copied(),
        };
        let record = self.record.as_ref();
        let picture = ArmsPicture {
            arms: true_means.iter().enumerate().map(arm_picture).collect(),
            chosen: pull.map(|pull| pull.arm),
            binary: self.bandit.arms.are_binary(),
            history: record.map(|record| record.history(trial)).unwrap_or_default(),
        };
        Frame {
            extras: Default::default(),
            position: self.position(),
            finished: self.is_finished(),
            status: format!("pull {} of {}", count(pulls), count(self.marks.length)),
            plot_x: pulls as f64,
            ideal: None,
            phase: Phase::Pull,
            listings: record.map(|record| record.log(space, &typesetter)).into_iter().collect(),
            decimals: typesetter.decimals,
            tables: self.tables(),
            picture: Picture::Arms(picture),
            explanation,
        }
    }
}

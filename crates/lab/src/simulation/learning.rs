//! A learning agent as a [`Simulation`].

mod ground_truth;
mod layer;
mod listings;
mod loss;
mod narration;
mod script;

use std::rc::Rc;

use ground_truth::GroundTruth;
use loss::Loss;
use qboard_engine::environment::{EXPLORING_STARTS, MAX_STEPS};
use qboard_engine::learning::{Capabilities, Episodes, History, NewLearner, SAMPLING, Setup, TARGET, Training};
use qboard_engine::numeral::count;
use qboard_engine::random::RunSeed;
use qboard_engine::statistics::{Marks, Trace};
use qboard_engine::{Job, Mdp, Pace, Result, fail};
use script::Script;

use super::{Launcher, Simulation};
use crate::catalogue::{EPISODES, LEARNING_CURVES, LOSS, Position, SEED, STEPS};
use crate::frame::{Frame, Tables, greedy};
use crate::study::ViewOptions;
use crate::variant::{Source, Variant};

/// The most slices of work that an agent gets at the end of its run. With γ very near 1, the last digits of a learned
/// model's values could take for ever.
const MOST_CONCLUDING_SLICES: usize = 2000;

const MOST_MEASUREMENTS: u64 = 100_000;
const MOST_STATES_READ: u64 = 10_000_000;

/// What all runs of one variant share.
struct Shared {
    truth: GroundTruth,
    /// In a world that changes, the number of moves after which it does, and the truth from then on.
    later: Option<(u64, GroundTruth)>,
    capabilities: Capabilities,
    script: Option<Script>,
    /// Whether the run's length and its curves count episodes, or else moves.
    by_episode: bool,
    /// The curves that are measured, as indices into [`LEARNING_CURVES`].
    columns: Vec<usize>,
    /// Whether the error of the start's value is among them.
    measures_start: bool,
    max_steps: u64,
    /// The return of an optimal agent, if the exact values give it.
    ideal: Option<f64>,
    warnings: Vec<String>,
}

pub async fn launcher(
    new_learner: NewLearner,
    capabilities: Capabilities,
    mdp: &Rc<Mdp>,
    variant: &Variant,
    pace: Pace,
) -> Result<Launcher> {
    let (settings, by_episode) = (&variant.settings, variant.counts_episodes());
    let capabilities = capabilities.under(settings);
    if variant.algorithm.takes(SAMPLING.key) && matches!(variant.source(), Source::Log(_)) {
        fail!(
            "algorithm: importance sampling needs the probability with which each action was taken, and a log does not \
             have that. Use q-learning, which is off-policy too"
        );
    }
    let mut truth = GroundTruth::new(mdp, variant, capabilities, &pace).await?;
    let mut later = None;
    if let Some(change) = mdp.change() {
        truth.leave_out_walls(change, 0);
        // Typed trials are checked against the first map, so for them nothing changes.
        if !matches!(variant.source(), Source::Trials(..)) {
            let mut truth = GroundTruth::new(&change.later, variant, capabilities, &pace).await?;
            truth.leave_out_walls(change, change.after);
            later = Some((change.after, truth));
        }
    }
    let script = Script::new(variant, &truth, &pace).await?;
    let length = match (variant.source(), &script) {
        (Source::Log(moves), _) if !settings.has(STEPS) => moves.len() as u64 * settings.count(EPISODES),
        (Source::Moves(_) | Source::Trials(..), Some(script)) => script.transitions.len() as u64,
        _ => settings.count(if by_episode { EPISODES } else { STEPS }),
    };
    if length > 10_000_000_000 {
        fail!("episodes: that many passes through the log come to more than the 10,000,000,000 steps allowed");
    }
    let marks = marks(length, by_episode, truth.live.len() as u64, variant.is_in_study);

    let mut warnings = script.as_ref().map(Script::warnings).unwrap_or_default();
    if variant.experience.q.is_some() && !capabilities.keeps_q {
        warnings.push(format!("{} keeps no Q table, so the loaded one is not used.", variant.algorithm.about.title));
    }
    warnings.extend(truth.unsolvable.iter().map(|why| format!("There are no exact values to compare with: {why}.")));
    if capabilities.is_passive && matches!(variant.source(), Source::Moves(_)) {
        warnings.push("The exact values are those of the policy, which your moves may not follow.".into());
    }
    let setup = Setup {
        policy: truth.policy.clone(),
        q: variant.experience.q.clone(),
        script: script.as_ref().map(|script| script.transitions.clone()),
        is_best: truth.is_best[..].into(),
        ..Setup::new(mdp.clone(), settings.clone())
    };
    let (columns, max_steps, seed) = (variant.learning_columns(), settings.count(MAX_STEPS), settings.count(SEED));
    // Returns are plotted undiscounted, which only at γ = 1 is what the values measure.
    let has_ideal =
        truth.gamma == 1.0 && script.is_none() && !capabilities.is_passive && settings.is(EXPLORING_STARTS, false);
    let ideal = has_ideal.then(|| mdp.start_value(&truth.values));
    let measures_start = settings.is(TARGET, "policy");
    let shared = Rc::new(Shared {
        truth,
        later,
        capabilities,
        script,
        by_episode,
        columns,
        measures_start,
        max_steps,
        ideal,
        warnings,
    });
    Ok(Box::new(move |run| {
        let training = Training::of(new_learner, &setup, RunSeed { seed, run });
        let (loss, ended) = Default::default();
        Box::new(Learning { training, before_last: None, shared: shared.clone(), marks, loss, ended })
    }))
}

impl Shared {
    /// The truth that is in force once `moves` moves have been made.
    fn truth_after(&self, moves: u64) -> &GroundTruth {
        match &self.later {
            Some((after, later)) if moves >= *after => later,
            _ => &self.truth,
        }
    }
}

/// Where a run is measured. Each measurement of the error reads every state, which must not outweigh the learning.
fn marks(length: u64, by_episode: bool, states: u64, is_in_study: bool) -> Marks {
    // A parameter study averages the error over the run, so it reads it at every step or episode where it can.
    if is_in_study && length <= MOST_MEASUREMENTS && length * states <= MOST_STATES_READ {
        return Marks::at_most(length, length.max(1));
    }
    let affordable = length.saturating_mul(if by_episode { 100 } else { 1 }) / states;
    if states > 1000 { Marks::at_most(length, affordable.clamp(20, Marks::MOST_POINTS)) } else { Marks::new(length) }
}

#[derive(Clone)]
struct Learning {
    training: Training,
    /// The run before a script's last move. At the script's end there is no next move, so the board explains that one.
    before_last: Option<Training>,
    shared: Rc<Shared>,
    marks: Marks,
    loss: Loss,
    /// The episodes that had ended at the last mark.
    ended: Episodes,
}

impl Learning {
    fn truth(&self) -> &GroundTruth {
        self.shared.truth_after(self.training.steps())
    }

    fn elapsed(&self) -> u64 {
        if self.shared.by_episode { self.training.episodes() } else { self.training.steps() }
    }

    /// Runs to `limit` or to the next point of the curves, and tells whether it has reached that point.
    fn run_to_mark(&mut self, limit: Position) -> bool {
        let mut mark =
            if self.shared.by_episode { Position::round(self.marks.next) } else { Position::step(self.marks.next) };
        if self.shared.script.is_some() && self.training.history().is_some() && mark.step == self.marks.length {
            match self.training.steps() + 1 < mark.step {
                true => mark.step -= 1,
                false => self.before_last = Some(self.training.clone()),
            }
        }
        let coming_change = self.shared.later.as_ref().filter(|(after, _)| self.training.steps() < *after);
        let steps = limit.step.min(mark.step).min(coming_change.map_or(u64::MAX, |(after, _)| *after));
        self.training.run_until(steps, limit.round.min(mark.round));
        if let Some((after, later)) = coming_change
            && self.training.steps() == *after
        {
            self.training.judge_by(later.is_best[..].into());
            self.loss = Loss::default();
        }
        self.marks.reach(self.elapsed())
    }

    /// Adds a point to each curve. If no episode has ended since the last point, the one before stands in.
    fn measure(&mut self, trace: &mut Trace) -> Result<()> {
        let recent = self.training.take_recent_episodes();
        self.ended += recent;
        let (truth, columns) = (self.truth(), &self.shared.columns);
        let [earned, moves, wrong_start] = means(if recent.count > 0 { recent } else { self.training.last_episode() });
        let error = self.training.error(&truth.live);
        if error.is_nan() || error > 1e100 {
            let steps = count(self.training.steps());
            fail!("the estimates have diverged after {steps} moves. Lower alpha or lambda, or use replacing traces");
        }
        let (error, loss) = if truth.unsolvable.is_some() { (f64::NAN, f64::NAN) } else { (error, self.loss.value) };
        let start_error = if self.shared.measures_start { truth.start_error(self.training.estimates()) } else { 0.0 };
        let all = [earned, error, moves, self.ended.count as f64, wrong_start, loss, self.ended.earned, start_error];
        let mut row = all;
        for place in 0..columns.len() {
            row[place] = all[columns[place]];
        }
        trace.push(self.elapsed(), &row[..columns.len()]);
        Ok(())
    }
}

/// The mean return, the mean length, and the share of wrong first moves.
fn means(Episodes { count, earned, moves, wrong_starts }: Episodes) -> [f64; 3] {
    [earned, moves as f64, wrong_starts as f64].map(|sum| sum / count as f64)
}

impl Simulation for Learning {
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>> {
        Box::pin(async move {
            let shared = self.shared.clone();
            let measures_loss = shared.truth.unsolvable.is_none()
                && shared.columns.last().is_some_and(|&column| LEARNING_CURVES[column].name == LOSS.name);
            while !self.is_finished() && self.position().is_before(limit) {
                let moves = Pace::CHUNK.div_ceil(1 + self.training.memory().effort).min(Pace::CHUNK) as u64;
                let chunk = Position { step: limit.step.min(self.training.steps() + moves), ..limit };
                let mut points_left = Pace::CHUNK.div_ceil(shared.truth.live.len());
                while points_left > 0 && !self.is_finished() && self.position().is_before(chunk) {
                    if self.run_to_mark(chunk) {
                        for _ in 0..MOST_CONCLUDING_SLICES {
                            if !self.is_finished() || self.training.conclude() {
                                break;
                            }
                            pace.spend(Pace::CHUNK).await;
                        }
                        if measures_loss {
                            let truth = shared.truth_after(self.training.steps());
                            self.loss.measure(truth, &self.training.q(), shared.max_steps, pace).await?;
                        }
                        self.measure(trace)?;
                        points_left -= 1;
                    }
                }
                pace.report(self.elapsed() as f64 / self.marks.length as f64);
                pace.spend(Pace::CHUNK).await;
            }
            Ok(())
        })
    }

    fn position(&self) -> Position {
        Position { step: self.training.steps(), round: self.training.episodes() }
    }

    fn is_finished(&self) -> bool {
        self.elapsed() >= self.marks.length
    }

    fn checkpoint(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn growing_bytes(&self) -> usize {
        self.training.memory().bytes
    }

    fn watch(&mut self, moves: usize) {
        let GroundTruth { mdp, gamma, .. } = &self.shared.truth;
        self.training.keep(History::new(mdp.space(), *gamma, moves));
    }

    fn history(&self) -> Option<&History> {
        self.training.history()
    }

    /// Where x counts moves, a stretch of the curve holds more episodes the shorter they are.
    fn correct_summary(&self, summary: &mut [f64]) {
        let [earned, moves, wrong_start] =
            means(if self.ended.count > 0 { self.ended } else { self.training.last_episode() });
        let by_column = [Some(earned), None, Some(moves), None, Some(wrong_start), None, None, None];
        for (mean, &column) in summary.iter_mut().zip(&self.shared.columns) {
            *mean = by_column[column].unwrap_or(*mean);
        }
    }

    fn warnings(&self) -> Vec<String> {
        self.shared.warnings.clone()
    }

    fn tables(&self) -> Tables {
        let (GroundTruth { mdp, policy, .. }, q) = (&self.shared.truth, self.training.q().into_owned());
        let mut values = mdp.terminal_values().to_vec();
        mdp.space().live_states().for_each(|state| values[state] = self.training.estimates().max(state));
        let best = policy.as_ref().map_or_else(|| greedy(mdp.space(), &q), |policy| policy.to_vec());
        Tables { values, q, best, best_by_steps_left: Vec::new() }
    }

    fn frame(&self, options: ViewOptions) -> Frame {
        narration::frame(self, options)
    }
}

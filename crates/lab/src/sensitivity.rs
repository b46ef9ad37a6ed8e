//! Where the optimal policy changes as one parameter varies.

use std::rc::Rc;

use qboard_engine::parameter::{GAMMA, Kind, Parameter};
use qboard_engine::planning::{FiniteHorizon, HORIZON, Solution, Sweeps, action_values, best_choices, solve};
use qboard_engine::{Mdp, Pace, Result, numeral};
use serde::{Deserialize, Serialize};

use crate::variant::Variant;

const SAMPLES: usize = 80;
pub const MOST_CHANGES: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sensitivity {
    /// Each setting at which the model has a solution, with the optimal value of the start there.
    pub values: Vec<(f64, f64)>,
    /// The settings at which the optimal policy changes, in ascending order. There are at most [`MOST_CHANGES`].
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub at: f64,
    /// What changes, such as "(3,1): up → left".
    pub what: String,
}

impl Sensitivity {
    /// A round setting well inside the band that begins at this change. On the border itself, both actions tie.
    pub fn setting_after(&self, change: usize) -> f64 {
        let from = self.changes[change].at;
        let to = self.changes.get(change + 1).map(|next| next.at).or(self.values.last().map(|&(at, _)| at));
        let width = to.unwrap_or(from) - from;
        let (low, high) = (from + 0.1 * width, from + 0.6 * width);
        let scales = std::iter::successors(Some(1.0_f64), |scale| Some(10.0 * scale)).take(15);
        // Adding 0 turns −0 into 0.
        scales.map(|scale| (low * scale).ceil() / scale + 0.0).find(|&round| round <= high).unwrap_or(high)
    }
}

#[derive(Clone)]
struct Solved {
    at: f64,
    mdp: Rc<Mdp>,
    start_value: f64,
    best: Vec<bool>,
}

impl Solved {
    /// The states in which no action is best at both settings.
    fn disagreements(&self, other: &Self) -> Vec<usize> {
        let agrees = |state| self.mdp.choices(state).any(|choice| self.best[choice] && other.best[choice]);
        self.mdp.space().live_states().filter(|&state| !agrees(state)).collect()
    }

    fn change_to(&self, other: &Self) -> Change {
        let (space, states) = (self.mdp.space(), self.disagreements(other));
        let action = |solved: &Self| {
            self.mdp
                .choices(states[0])
                .find(|&choice| solved.best[choice])
                .map_or("", |choice| space.action_name(choice))
        };
        let more = if states.len() > 1 { format!(", and {} more", states.len() - 1) } else { String::new() };
        Change {
            at: (self.at + other.at) / 2.0,
            what: format!("{}: {} → {}{more}", &space.states[states[0]], action(self), action(other)),
        }
    }
}

/// Samples the parameter's slider, and bisects wherever neighbours disagree. For a reward that misses nothing:
/// a policy that is optimal at two values is optimal between them.
pub async fn find(variant: &Variant, parameter: Parameter, pace: &Pace) -> Result<Sensitivity> {
    let mut found = Sensitivity::default();
    let Kind::Number { slider: Some(slider), .. } = parameter.kind else { return Ok(found) };
    let mut last: Option<Solved> = None;
    for sample in 0..=SAMPLES {
        pace.report(sample as f64 / SAMPLES as f64);
        // Just off the round numbers, where ties and unbounded values lie.
        let share = (sample as f64 / SAMPLES as f64 + 1.234e-4).min(1.0 - 1e-5);
        let Some(solved) = solve_at(variant, parameter, slider.from + share * (slider.to - slider.from), pace).await?
        else {
            continue;
        };
        found.values.push((solved.at, solved.start_value));
        let mut intervals = Vec::from_iter(last.replace(solved.clone()).map(|last| (last, solved)));
        while let Some((low, high)) = intervals.pop() {
            if found.changes.len() == MOST_CHANGES || low.disagreements(&high).is_empty() {
                continue;
            }
            let middle = if high.at - low.at > 1e-8 {
                solve_at(variant, parameter, (low.at + high.at) / 2.0, pace).await?
            } else {
                None
            };
            match middle
                .filter(|middle| !low.disagreements(middle).is_empty() || !middle.disagreements(&high).is_empty())
            {
                Some(middle) => intervals.extend([(middle.clone(), high), (low, middle)]),
                None => found.changes.push(low.change_to(&high)),
            }
        }
    }
    Ok(found)
}

/// Solves the model with `parameter` set to `at`. A setting with no solution, such as γ = 1 with a rewarding loop, is
/// part of the answer and not a failure: it gives `None`, and leaves a gap in the plot.
async fn solve_at(variant: &Variant, parameter: Parameter, at: f64, pace: &Pace) -> Result<Option<Solved>> {
    let loaded = &variant.world;
    let (gamma, world) = match parameter.key == GAMMA.key {
        true => (at, loaded.world.clone()),
        false => match (loaded.rebuild)(&loaded.settings.clone().with(parameter, at)) {
            // An author's own expressions may make a valid model in only a part of the range.
            Err(_) if loaded.own_parameters().iter().any(|own| own.key == parameter.key) => return Ok(None),
            world => (variant.settings.number(GAMMA), world?),
        },
    };
    let Some(mdp) = world.mdp().filter(|mdp| mdp.space() == loaded.world.space()).cloned() else { return Ok(None) };
    let (solution, q) = match optimum(variant, &mdp, gamma, pace).await {
        Err(error) if error.is_unbounded() => return Ok(None),
        optimum => optimum.map_err(|error| error.at(format_args!("{} = {}", parameter.key, numeral::short(at))))?,
    };
    let best = best_choices(&mdp, &q, 2.0 * solution.error + 1e-14);
    Ok(Some(Solved { at, start_value: mdp.start_value(&solution.values), best, mdp }))
}

/// The optimal values and Q for the variant's own horizon, which is finite only for backward induction.
async fn optimum(variant: &Variant, mdp: &Rc<Mdp>, gamma: f64, pace: &Pace) -> Result<(Solution, Vec<f64>)> {
    if variant.algorithm.takes(HORIZON.key) {
        let settings = variant.settings.clone().with(GAMMA, gamma);
        let sweeps = Sweeps::new::<FiniteHorizon>(mdp.clone(), &settings, pace.clone()).await?;
        let sweeps = sweeps.finish(pace.clone()).await?;
        let q = sweeps.insight().q.unwrap_or_default().to_vec();
        return Ok((Solution::clone(&sweeps.table().exact), q));
    }
    let solution = solve(mdp, gamma, 1e-11, pace.clone()).await?;
    let q = action_values(mdp, gamma, &solution.values);
    Ok((solution, q))
}

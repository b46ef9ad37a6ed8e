//! A planner as a [`Simulation`].

use qboard_engine::numeral::{count, fixed};
use qboard_engine::planning::{Sweeps, action_values, best_choices};
use qboard_engine::schedule::Per;
use qboard_engine::{Job, Pace, Result};

use super::{CurveKind, Family, Launcher, Position, Scale, Simulation};
use crate::explanation::Typesetter;
use crate::frame::{Frame, Picture, Tables};
use crate::study::Notation;
use qboard_engine::statistics::Trace;

pub static FAMILY: Family = Family {
    name: "planning",
    for_bandits: false,
    parameters: &[],
    schedules_count: Per::Step,
    step_name: "backup",
    round_name: Some("sweep"),
    opening: Position::round(4),
    curves: &[CurveKind {
        name: "error",
        tab: "Error",
        caption: "Largest error against the exact values",
        scale: Scale::Logarithmic,
    }],
};

pub fn launcher(start: Sweeps) -> Launcher {
    Box::new(move |_| Box::new(Planning(start.clone())))
}

#[derive(Clone)]
struct Planning(Sweeps);

impl Planning {
    /// The number of sweeps is not known in advance, so points thin out as they go.
    fn record(&self, trace: &mut Trace) {
        let sweeps = self.0.sweeps();
        let stride = (sweeps / 256 + 1).next_power_of_two();
        if self.0.swept().is_empty() && (sweeps.is_multiple_of(stride) || self.0.is_finished()) {
            trace.push(sweeps, [self.0.table().error()]);
        }
    }
}

impl Simulation for Planning {
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>> {
        Box::pin(async move {
            while !self.is_finished() && self.position().is_before(limit) {
                if self.0.steps() == 0 {
                    self.record(trace);
                }
                self.0.advance(limit.step - self.0.steps(), pace.clone()).await?;
                self.record(trace);
            }
            Ok(())
        })
    }

    fn position(&self) -> Position {
        Position { step: self.0.steps(), round: self.0.sweeps() }
    }

    fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    fn experience(&self) -> u64 {
        0
    }

    fn checkpoint(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn tables(&self) -> Tables {
        let table = self.0.table();
        let q = action_values(&table.mdp, table.gamma, &table.values);
        // Final values are only nearly right, so truly tied actions may seem this far apart.
        let slack = if self.is_finished() { 2.0 * table.error() } else { 0.0 };
        Tables { values: table.values.clone(), best: best_choices(&table.mdp, &q, slack), q }
    }

    fn frame(&self, notation: Notation, picked: Option<usize>) -> Frame {
        let (sweeps, table) = (&self.0, self.0.table());
        let (space, exact) = (table.mdp.space(), &table.exact.values);
        let typesetter = Typesetter::for_mdp(&table.mdp, notation, exact);
        let state = picked.filter(|&state| !space.is_terminal(state)).unwrap_or(sweeps.next_state());
        let heading = match (self.is_finished(), state == sweeps.next_state()) {
            (true, _) => format!("Converged. Backup of {}", &space.states[state]),
            (false, true) => format!("Next backup: {}", &space.states[state]),
            (false, false) => format!("Backup of {}", &space.states[state]),
        };
        let [was, truth] = [table.inputs()[state], exact[state]].map(|value| fixed(value, typesetter.decimals));
        let mut explanation = typesetter.explain(heading, &sweeps.explain(state), format!("was {was}, exact {truth}"));
        explanation.remark = table.remark.map(str::to_owned);

        let swept = sweeps.swept();
        let replaced =
            swept.iter().filter(|_| !table.in_place).map(|&state| (state as usize, table.before[state as usize]));
        let status = match swept.len() {
            0 => format!("sweep {}", count(sweeps.sweeps())),
            done => format!("sweep {} + {done}/{}", count(sweeps.sweeps()), sweeps.sweep_length()),
        };
        Frame {
            position: self.position(),
            finished: self.is_finished(),
            status,
            plot_x: sweeps.steps() as f64 / sweeps.sweep_length() as f64,
            ideal: None,
            decimals: typesetter.decimals,
            tables: self.tables(),
            picture: Picture::Values { exact: exact.clone(), replaced: replaced.collect() },
            explanation,
        }
    }
}

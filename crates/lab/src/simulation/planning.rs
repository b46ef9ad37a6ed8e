//! A planner as a [`Simulation`].

use qboard_engine::numeral::{count, fixed};
use qboard_engine::planning::{Sweeps, action_values, best_choices};
use qboard_engine::{Job, Pace, Result};

use super::{Launcher, Simulation};
use crate::catalogue::Position;
use crate::explanation::Typesetter;
use crate::frame::{Frame, Phase, Picture, Tables, ValuesPicture};
use crate::study::ViewOptions;
use qboard_engine::statistics::Trace;

pub fn launcher(start: Sweeps) -> Launcher {
    let first_error = start.table().error();
    Box::new(move |_| Box::new(Planning { sweeps: start.clone(), first_error }))
}

#[derive(Clone)]
struct Planning {
    sweeps: Sweeps,
    first_error: f64,
}

impl Planning {
    /// Adds the error to the curve after a sweep. The number of sweeps is not known in advance, so points thin out.
    fn record(&self, trace: &mut Trace, pace: &Pace) {
        let sweeps = self.sweeps.sweeps();
        let stride = (sweeps / 256 + 1).next_power_of_two();
        if self.sweeps.swept().is_empty() && (sweeps.is_multiple_of(stride) || self.sweeps.is_finished()) {
            let (error, tolerance) = (self.sweeps.table().error(), self.sweeps.table().tolerance);
            trace.push(sweeps, &[error]);
            pace.report((self.first_error / error).ln() / (self.first_error / tolerance).ln());
        }
    }
}

impl Simulation for Planning {
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>> {
        Box::pin(async move {
            while !self.is_finished() && self.position().is_before(limit) {
                if self.sweeps.steps() == 0 {
                    self.record(trace, pace);
                }
                self.sweeps.advance(limit.step - self.sweeps.steps(), pace.clone()).await?;
                self.record(trace, pace);
            }
            Ok(())
        })
    }

    fn position(&self) -> Position {
        Position { step: self.sweeps.steps(), round: self.sweeps.sweeps() }
    }

    fn is_finished(&self) -> bool {
        self.sweeps.is_finished()
    }

    fn experience(&self) -> u64 {
        0
    }

    fn checkpoint(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn tables(&self) -> Tables {
        let (table, insight) = (self.sweeps.table(), self.sweeps.insight());
        let q = insight.q.map_or_else(|| action_values(&table.mdp, table.gamma, &table.values), <[f64]>::to_vec);
        // Final values are only nearly right, so truly tied actions may seem this far apart.
        let slack = if self.is_finished() { 2.0 * table.error() } else { 0.0 };
        let best_by_steps_left = insight.policies.unwrap_or_default().concat();
        Tables { values: table.values.clone(), best: best_choices(&table.mdp, &q, slack), q, best_by_steps_left }
    }

    fn frame(&self, ViewOptions { notation, picked, .. }: ViewOptions) -> Frame {
        let (sweeps, table, insight) = (&self.sweeps, self.sweeps.table(), self.sweeps.insight());
        let (space, exact) = (table.mdp.space(), &table.exact.values);
        let typesetter = Typesetter::for_mdp(&table.mdp, notation, exact);
        let is_live = |&state: &usize| state < space.state_count() && !space.is_terminal(state);
        let state = picked.filter(is_live).unwrap_or(sweeps.next_state());
        let name = &space.states[state];
        let name = if name.starts_with(|first: char| first.is_ascii_digit()) {
            format!("state {name}")
        } else {
            name.to_owned()
        };
        let heading = match (self.is_finished(), sweeps.updates_all_at_once(), state == sweeps.next_state()) {
            (true, true, _) => "Solved".to_owned(),
            (false, true, _) => "Next: every state at once".to_owned(),
            (true, false, _) => format!("Finished. Backup of {name}"),
            (false, false, true) => format!("Next backup: {name}"),
            (false, false, false) => format!("Backup of {name}"),
        };
        let [now, target] = [table.values[state], exact[state]].map(|value| fixed(value, typesetter.decimals));
        let aside = format!(
            "{}now {now}, {} {target}",
            if sweeps.updates_all_at_once() { format!("{name}: ") } else { String::new() },
            table.target_name
        );
        let mut explanation = typesetter.explain(heading, sweeps.explain(state), aside);
        explanation.remark = table.remark.map(str::to_owned).or(explanation.remark);

        let done = sweeps.swept().len();
        let status = insight.status.unwrap_or_else(|| match done {
            0 => format!("sweep {}", count(sweeps.sweeps())),
            _ => format!(
                "sweep {}: {} of {}",
                count(sweeps.sweeps() + 1),
                count(done as u64),
                count(sweeps.sweep_length())
            ),
        });
        let picture = ValuesPicture {
            exact: exact.clone(),
            exact_name: table.target_name.into(),
            optimum: insight.optimum.unwrap_or_default().to_vec(),
            policy: insight.policy.unwrap_or_default().to_vec(),
            before: if done > 0 && !table.in_place {
                &table.before[..]
            } else {
                insight.last_inputs.unwrap_or_default()
            }
            .to_vec(),
            focus: state,
        };
        Frame {
            extras: Default::default(),
            position: self.position(),
            finished: self.is_finished(),
            status,
            plot_x: sweeps.sweeps() as f64 + done as f64 / sweeps.sweep_length() as f64,
            ideal: None,
            phase: if sweeps.updates_all_at_once() { Phase::Solve } else { Phase::Backup { starts_sweep: done == 0 } },
            listings: Vec::new(),
            decimals: typesetter.decimals,
            tables: self.tables(),
            picture: Picture::Values(picture),
            explanation,
        }
    }
}

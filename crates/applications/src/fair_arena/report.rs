//! A step in words and equations, and all that the picture needs.

use qboard_engine::expr::{Expr, Part, Role, given};
use qboard_engine::learning::TabularAgent;
use qboard_engine::numeral::{count, fixed, signed};
use qboard_engine::update::Update;
use serde::{Deserialize, Serialize};

use super::arena::{Arena, DEATH_FINE, JOINT_ACTIONS, MOVES};
use super::fairness::{Shortfall, fair_equilibria};
use super::observation::{Observation, name};
use super::{AGENTS, FairArena, METHODS, Objective, Turn};
use crate::{Annotations, Button, Change, Report};

/// What the arena's picture shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub arena: Arena,
    pub objective: Objective,
    pub explained: usize,
    /// The step that is about to be taken.
    pub turn: Turn,
    /// What the explained agent sees, with its Q for each move: now, and after that step.
    pub rows: [(Observation, [f64; 4]); 2],
}

pub(super) fn explain_reward(turn: &Turn, objective: Objective, agent: usize, state: usize, update: &mut Update) {
    // The learner's own term for the reward points at the state too, so the two light up together.
    let reward = Role::Reward.term("r", turn.reward(objective, agent)).of(Part::State(state));
    let effect = turn.effects[agent];
    match (objective, turn.shortfall) {
        (Objective::Nothing, _) => {
            update.because("explore", "every move is as likely as any other");
            update.compare_chances(&mut [0.25; 4].into_iter(), (4 * state, 4 * state + turn.moves[agent]));
            update.remark = Some("Nothing is paid, and nothing is learned.".into());
        }
        (Objective::Selfish, _) => {
            let gain: Expr = given("Δcoins", effect.coins.into()) + given("Δhealth", effect.health.into());
            update.assign(reward, if effect.dies { gain - given("fine", DEATH_FINE.into()) } else { gain });
        }
        (Objective::Fairness, Some(shortfall @ Shortfall { actual, fair })) => {
            let [a, b] = shortfall.deltas().map(i32::abs);
            update.assign(reward, given("−|Δ_A|", (-a).into()) * given("|Δ_B|", b.into()));
            let delta = |agent: usize| format!("{} − {} for {}", actual[agent], fair[agent], AGENTS[agent]);
            update.remark = Some(format!("Δ is rank less fair rank: {}, {}.", delta(0), delta(1)));
        }
        (Objective::Fairness, None) => update.remark = Some("No joint action is envy-free, so r is 0.".into()),
    }
}

impl FairArena {
    /// Describes this run and its next step, which leads to `after`.
    pub(crate) fn report(&self, after: &Self, _: &Update) -> Report {
        let (explained, turn) = (self.explained, after.last);
        let row = |observation: Observation| {
            let q = self.learners[explained].estimates().row(observation.state());
            (observation, [q[0], q[1], q[2], q[3]])
        };
        let rows = [row(self.observations[explained]), row(after.observations[explained])];
        let snapshot = Snapshot { arena: self.arena.clone(), objective: self.objective, explained, turn, rows };
        let [own, other] = [explained, 1 - explained].map(|agent| (AGENTS[agent], MOVES[turn.moves[agent]]));
        let was = fixed(rows[0].1[turn.moves[explained]], 2);
        Report {
            heading: format!("Move {}: {} goes {} ({} goes {})", count(after.steps), own.0, own.1, other.0, other.1),
            aside: if self.objective == Objective::Nothing { String::new() } else { format!("was {was}") },
            decimals: 2,
            ideal: Some(("fairness", 0.0)),
            annotations: Annotations {
                caption: caption(&snapshot),
                facts: facts(&snapshot),
                buttons: buttons(self.objective),
            },
            snapshot: crate::Snapshot::FairArena(snapshot.into()),
        }
    }
}

fn caption(Snapshot { objective, turn, .. }: &Snapshot) -> String {
    let paid = |agent| signed(turn.reward(*objective, agent));
    match objective {
        Objective::Fairness => format!("Both are paid for staying near a fair equilibrium: {}", paid(0)),
        Objective::Selfish => format!("Each is paid its own coins and health: A {}, B {}", paid(0), paid(1)),
        Objective::Nothing => "Both move at random".into(),
    }
}

fn buttons(objective: Objective) -> Vec<Button> {
    let button = |own: Objective| {
        let about = METHODS[own as usize].about;
        let curve = if own == Objective::Selfish { "selfish" } else { "fairness" };
        let mut button = Button::toggle(about.title, own == objective, Change::Algorithm(about.name.into()));
        button.changes.push(Change::Plot(curve.into()));
        button
    };
    vec![button(Objective::Selfish), button(Objective::Fairness)]
}

fn facts(Snapshot { arena, explained, rows, .. }: &Snapshot) -> Vec<(String, Vec<String>)> {
    let (mut facts, ranks) = (Vec::new(), arena.ranks());
    for (name, walker) in AGENTS.into_iter().zip(arena.walkers) {
        let numbers = vec![
            format!("row {}, column {}", walker.cell / arena.width, walker.cell % arena.width),
            format!("health {}", walker.health),
            format!("coins {}", fixed(walker.coins as f64, 0)),
            format!("deaths {}", walker.deaths),
        ];
        facts.push((format!("Agent {name}"), numbers));
    }
    let is_fair = fair_equilibria(&ranks);
    let entry = |joint: usize| {
        let ([a, b], fair) = (ranks[joint], if is_fair[joint] { ", fair" } else { "" });
        format!("B {}: ranks {a} and {b}{fair}", MOVES[joint % 4])
    };
    for first in (0..JOINT_ACTIONS).step_by(4) {
        facts.push((format!("A {}", MOVES[first / 4]), (first..first + 4).map(entry).collect()));
    }
    for (when, (observation, q)) in ["now", "next"].into_iter().zip(rows) {
        let values = MOVES.iter().zip(q).map(|(way, &value)| format!("{way} {}", fixed(value, 2))).collect();
        facts.push((format!("Q of {} {when}, {}", AGENTS[*explained], name(observation.state())), values));
    }
    facts
}

//! The words, buttons and picture of one step.

use qboard_engine::environment::Transition;
use qboard_engine::expr::Role;
use qboard_engine::numeral::{count, fixed, short};
use qboard_engine::update::Update;
use serde::{Deserialize, Serialize};

use super::poses::{self, ACTIONS};
use super::settings::{REAL_ARM, REAL_FRICTION, VARIETY};
use super::{Crawler, Track};
use crate::{Annotations, Button, Change, Report, Value};

/// The decimals of the equation. At α = 0.05, most updates would not show in fewer.
const DECIMALS: usize = 3;

/// What the crawler's picture shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The learner in simulation and in reality, and the rival.
    pub racers: [Racer; 3],
    pub q: Vec<f64>,
    /// The poses of the learned loop.
    pub gait: Vec<usize>,
    /// The training move that the explanation is about.
    pub training_move: Transition,
}

/// One of the three robots in the race.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Racer {
    pub name: String,
    pub arm: f64,
    pub friction: f64,
    pub variety: f64,
    pub pose: usize,
    pub distance: f64,
    pub speed: f64,
}

impl Racer {
    pub fn body_text(&self) -> String {
        let text = format!("arm ×{}, μ {}", short(self.arm), short(self.friction));
        if self.variety > 0.0 { format!("{text} ±{}%", fixed(100.0 * self.variety, 0)) } else { text }
    }

    pub fn distance_text(&self) -> String {
        match self.distance.abs() < 999.5 {
            true => format!("{} cm", fixed(self.distance, 0)),
            false => format!("{} m", fixed(self.distance / 100.0, 0)),
        }
    }

    pub fn speed_text(&self) -> String {
        format!("{} cm a move", fixed(self.speed, 2))
    }
}

impl Crawler {
    /// Describes this run and its next step, which leads to `after`.
    pub(crate) fn report(&self, after: &Self, update: &Update) -> Report {
        let (track, q, gait) = (&*self.track, self.learner.q(), self.gait());
        let training_move = after.explained_move.expect("the step was explained");
        let tried = training_move.choice;
        // The estimate that is updated need not be the Q on show: it may be V(s), or the Q of one of two tables.
        let terms = update.equations.last().map_or(Vec::new(), |equation| equation.expr.terms());
        let old = terms.iter().find(|term| term.role == Role::Subject).map_or(q[tried], |term| term.value);

        let speeds = self.speeds(&gait);
        let racer = |lane: usize, name: &str, body: super::Body, pose| Racer {
            name: name.into(),
            arm: body.arm,
            friction: body.friction,
            variety: if lane == 0 { self.robot.variety } else { 0.0 },
            pose,
            distance: self.distances[lane],
            speed: speeds[lane],
        };
        let rival = if track.has_custom_rival { "Your gait, real" } else { "Rival, real" };
        let racers = [
            racer(0, "Learner, simulated", track.simulated, self.pose),
            racer(1, "Learner, real", track.real, self.pose),
            racer(2, rival, track.real, track.rival.pose(self.moves)),
        ];

        let action = |choice| track.space.action_name(choice);
        let of_racer =
            |racer: &Racer| (racer.name.clone(), vec![racer.body_text(), racer.distance_text(), racer.speed_text()]);
        let of_pose = |pose| {
            let entry = |choice| format!("{} {}", action(choice), fixed(q[choice], 2));
            (format!("Q in {}", poses::name(pose)), track.space.choices(pose).map(entry).collect())
        };
        let annotations = Annotations {
            caption: format!(
                "After {} training moves, the gait is {}",
                count(self.moves * self.robot.session_length()),
                gait.written()
            ),
            facts: racers.iter().map(of_racer).chain((0..poses::COUNT).map(of_pose)).collect(),
            buttons: buttons(track, self.robot.variety),
        };
        let raced = (0..ACTIONS.len()).find(|&action| poses::after(self.pose, action) == Some(after.pose)).unwrap_or(0);
        Report {
            heading: format!(
                "Training goes {} from {} to {}; the racer goes {}",
                action(tried),
                poses::name(training_move.state),
                poses::name(training_move.next),
                ACTIONS[raced]
            ),
            aside: format!("was {}", fixed(old, DECIMALS)),
            decimals: DECIMALS,
            ideal: Some(("real_speed", track.fastest)),
            annotations,
            snapshot: crate::Snapshot::Crawler(Box::new(Snapshot {
                racers,
                q: q.to_vec(),
                gait: gait.poses,
                training_move,
            })),
        }
    }
}

/// Toggles for three ways in which reality can differ from the simulation, and for the remedy.
fn buttons(&Track { simulated, real, .. }: &Track, variety: f64) -> Vec<Button> {
    let reality = |label, parameter, is_on: bool, usual: f64, changed: f64| {
        let value = if is_on { usual } else { (100.0 * changed).round() / 100.0 };
        Button::toggle(label, is_on, Change::world_setting(parameter, Value::Number(value)))
    };
    let (arm, friction, is_varied) = (simulated.arm, simulated.friction, variety > 0.0);
    let other_variety = Value::Number(if is_varied { 0.0 } else { 0.25 });
    vec![
        reality("Longer arm", REAL_ARM, real.arm > arm, arm, (1.2 * arm).min(1.4)),
        reality("Shorter arm", REAL_ARM, real.arm < arm, arm, (0.8 * arm).max(0.6)),
        reality("Slippery", REAL_FRICTION, real.friction < friction, friction, friction * 5.0 / 7.0),
        Button::toggle("Vary training", is_varied, Change::setting(VARIETY, other_variety)),
    ]
}

//! The words, buttons and picture of one step.

use qboard_engine::expr::Part;
use qboard_engine::learning::Agent;
use qboard_engine::numeral::{count, fixed};
use qboard_engine::update::Update;
use qboard_lab::applications::{Button, Furniture};

use super::picture::{Picture, Racer};
use super::poses::{self, ACTIONS};
use super::{Course, Crawler};
use crate::Story;

pub fn tell(now: &Crawler, after: &Crawler, update: &Update) -> Story<Picture> {
    let (course, q, gait) = (&*now.course, now.agent.estimates(), now.gait());
    let subject = update.equations.last().and_then(|equation| equation.result.sources.first());
    let Some(Part::Choice(tried)) = subject.map(|source| source.part) else { unreachable!("a step updates a Q") };

    let speeds = now.speeds(&gait);
    let racer = |lane: usize, name: &str, body: super::Body, pose| Racer {
        name: name.into(),
        arm: body.arm,
        friction: body.friction,
        variety: if lane == 0 { course.variety } else { 0.0 },
        pose,
        distance: now.distances[lane],
        speed: speeds[lane],
    };
    let rival = if course.is_rival_retyped { "Your gait, real" } else { "Rival, real" };
    let racers = [
        racer(0, "Learner, simulated", course.simulated, now.pose),
        racer(1, "Learner, real", course.real, now.pose),
        racer(2, rival, course.real, course.rival.pose(now.moves)),
    ];

    let action = |choice| course.space.action_name(choice);
    let of_racer = |racer: &Racer| (racer.name.clone(), vec![racer.build(), racer.gone(), racer.pace()]);
    let of_pose = |pose| {
        let entry = |choice| format!("{} {}", action(choice), fixed(q.all()[choice], 2));
        (format!("Q in {}", poses::name(pose)), q.choices(pose).map(entry).collect())
    };
    let furniture = Furniture {
        caption: format!("After {} training moves, the gait is {}", count(now.moves * course.practice), gait.written()),
        facts: racers.iter().map(of_racer).chain((0..poses::COUNT).map(of_pose)).collect(),
        buttons: buttons(course),
    };
    let raced = (0..ACTIONS.len()).find(|&action| poses::after(now.pose, action) == Some(after.pose)).unwrap_or(0);
    Story {
        heading: format!(
            "In {}, training tries {}; racer goes {}",
            poses::name(now.pose),
            action(tried),
            ACTIONS[raced]
        ),
        aside: format!("was {}", fixed(q.all()[tried], 2)),
        decimals: 2,
        ideal: Some(("real_speed", course.fastest)),
        listings: Vec::new(),
        furniture,
        picture: Picture { racers, q: q.all().to_vec(), gait: gait.poses, tried },
    }
}

/// Three ways for reality to differ from the simulation, and the remedy. Pressing one again undoes it.
fn buttons(&Course { simulated, real, variety, .. }: &Course) -> Vec<Button> {
    let switch = |label: &str, is_on: bool, changes| Button {
        label: label.into(),
        changes,
        is_pressed: Some(is_on),
        key: String::new(),
    };
    let reality = |label, key: &str, is_on: bool, usual: f64, changed: f64| {
        let value = if is_on { usual } else { (100.0 * changed).round() / 100.0 };
        switch(label, is_on, serde_json::json!({"world": {key: value}}).to_string())
    };
    let (arm, friction, is_varied) = (simulated.arm, simulated.friction, variety > 0.0);
    vec![
        reality("Longer arm", "real_arm", real.arm > arm, arm, (1.2 * arm).min(1.4)),
        reality("Shorter arm", "real_arm", real.arm < arm, arm, (0.8 * arm).max(0.6)),
        reality("Slippery", "real_friction", real.friction < friction, friction, friction * 5.0 / 7.0),
        switch("Vary training", is_varied, format!(r#"{{"variety": {}}}"#, if is_varied { "0" } else { "0.25" })),
    ]
}

//! The pictures of the applications, each in a module of its own.

mod crawler;
mod fair_arena;
mod inverse;
mod process_ab;
mod recommender;
mod tiger;

use qboard_applications::Snapshot;
use qboard_engine::expr::Part;
use qboard_lab::explanation::Link;
use qboard_scene::{Point, Scene, Stage};

/// How a snapshot is to be drawn.
#[derive(Clone, Copy)]
pub struct DrawOptions<'a> {
    pub stage: Stage,
    /// How far the transition from the step before has come, from 0 to 1.
    pub time: f64,
    /// The term that the reader points at.
    pub lit: Option<&'a Link>,
    /// Whether a quiz is open, so that the picture must not show which actions are greedy.
    pub conceals: bool,
}

/// Draws a snapshot. During a transition, `previous` is the snapshot of exactly one step before.
pub fn draw(snapshot: &Snapshot, previous: Option<&Snapshot>, options: DrawOptions) -> Scene {
    match (snapshot, previous) {
        (Snapshot::Recommender(now), Some(Snapshot::Recommender(before))) => {
            recommender::draw(now, Some(before), options)
        }
        (Snapshot::Recommender(now), _) => recommender::draw(now, None, options),
        (Snapshot::ProcessAb(now), Some(Snapshot::ProcessAb(before))) => process_ab::draw(now, Some(before), options),
        (Snapshot::ProcessAb(now), _) => process_ab::draw(now, None, options),
        (Snapshot::FairArena(now), Some(Snapshot::FairArena(before))) => fair_arena::draw(now, Some(before), options),
        (Snapshot::FairArena(now), _) => fair_arena::draw(now, None, options),
        (Snapshot::Crawler(now), Some(Snapshot::Crawler(before))) => crawler::draw(now, Some(before), options),
        (Snapshot::Crawler(now), _) => crawler::draw(now, None, options),
        (Snapshot::Inverse(now), Some(Snapshot::Inverse(before))) => inverse::draw(now, Some(before), options),
        (Snapshot::Inverse(now), _) => inverse::draw(now, None, options),
        (Snapshot::TigerLines(now), _) => tiger::lines::draw(now, options),
        (Snapshot::TigerDoors(now), before) => tiger::doors::draw(now, before.is_some(), options),
    }
}

/// Finds the state or choice under the pointer, so that the terms which come from there can light up.
pub fn part_at(snapshot: &Snapshot, stage: Stage, point: Point) -> Option<Part> {
    match snapshot {
        Snapshot::Recommender(own) => recommender::part_at(own, stage, point),
        Snapshot::ProcessAb(own) => process_ab::part_at(own, stage, point),
        Snapshot::FairArena(own) => fair_arena::part_at(own, stage, point),
        Snapshot::Crawler(_) => crawler::part_at(stage, point),
        Snapshot::Inverse(own) => inverse::part_at(own, stage, point),
        Snapshot::TigerLines(own) => tiger::lines::part_at(own, stage, point),
        Snapshot::TigerDoors(own) => tiger::doors::part_at(own, stage, point),
    }
}

/// Finds the action that a click makes, where the reader plays.
pub fn action_at(snapshot: &Snapshot, stage: Stage, point: Point) -> Option<usize> {
    let Snapshot::TigerDoors(_) = snapshot else { return None };
    tiger::doors::action_at(stage, point).map(|action| action.index())
}

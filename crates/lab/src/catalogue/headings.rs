//! The headings under which menus list the worlds and the algorithms.

use qboard_engine::catalogue::WORLDS;

use super::{Algorithm, Start, algorithms, worlds};

/// Worlds go under the book or the course in which people have met them.
const SOURCES: [(&str, &[&str]); 6] = [
    ("Russell and Norvig", &["aima-4x3"]),
    (
        "Sutton and Barto",
        &[
            "recycling-robot",
            "gridworld-5x5",
            "gridworld-4x4",
            "car-rental",
            "gambler",
            "blackjack",
            "random-walk",
            "windy",
            "cliff",
            "maximisation-bias",
            "dyna-maze",
            "blocking-maze",
            "shortcut-maze",
        ],
    ),
    ("Berkeley’s CS188", &["racing-car", "bridge", "discount-grid"]),
    ("David Silver’s course", &["student", "student-mrp"]),
    ("Gymnasium", &["frozen-lake", "frozen-lake-8x8", "taxi"]),
    ("Hidden state", &["tiger"]),
];

/// Names under a heading.
pub type Section = (&'static str, Vec<&'static str>);

/// Every built-in world, once. A world that has no source above goes under its kind.
pub fn world_sections() -> Vec<Section> {
    let mut unlisted: Vec<_> = worlds().iter().collect();
    let mut sections = Vec::new();
    for (heading, names) in SOURCES {
        let take = |name: &&str| unlisted.extract_if(.., |world| world.about.name == *name).next();
        sections.push((heading, names.iter().filter_map(take).map(|world| world.about.name).collect()));
    }
    let (mut others, mut bandits, mut applications) = (Vec::new(), Vec::new(), Vec::new());
    for world in unlisted {
        match WORLDS.iter().any(|known| known.about.name == world.about.name) {
            true if world.is_bandit => bandits.push(world.about.name),
            true => others.push(world.about.name),
            false => applications.push(world.about.name),
        }
    }
    sections.extend([("Other MDPs", others), ("Bandits", bandits), ("Applications", applications)]);
    sections
}

/// The algorithms for MDPs, by what they know and what they learn.
pub fn algorithm_sections() -> Vec<Section> {
    let headings = [
        "Planning with a known model",
        "Learning the values of a policy",
        "Learning to act without a model",
        "Learning to act with a learned model",
    ];
    let place = |algorithm: &Algorithm| match algorithm.capabilities() {
        None => matches!(algorithm.start, Start::Planner(_)).then_some(0),
        Some(learner) if learner.is_passive => Some(1),
        Some(learner) => Some(if learner.learns_model { 3 } else { 2 }),
    };
    let names =
        |index| algorithms().iter().filter(|&own| place(own) == Some(index)).map(|own| own.about.name).collect();
    headings.into_iter().enumerate().map(|(index, heading)| (heading, names(index))).collect()
}

use qboard_lab::catalogue::{ALGORITHMS, WORLDS};

const REFERENCE: &str = concat!(
    include_str!("../../../../docs/scenarios.md"),
    include_str!("../../../../docs/models.md"),
    include_str!("../../../../docs/learning.md"),
    include_str!("../../../../docs/bandits.md"),
    include_str!("../../../../docs/lab.md"),
    include_str!("../../../../docs/applications.md")
);

#[test]
fn every_example_runs() {
    qboard_applications::install();
    let examples: Vec<_> = REFERENCE.split("```json").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 5);
    for example in examples {
        assert_eq!(qboard_lab::run(example).err(), None, "{example}");
    }
}

#[test]
fn every_name_is_documented() {
    let worlds = WORLDS
        .iter()
        .flat_map(|world| world.about.parameters.iter().map(|setting| setting.key).chain([world.about.name]));
    let algorithms = ALGORITHMS.iter().map(|algorithm| algorithm.about.name);
    for name in worlds.chain(algorithms).chain(qboard_lab::study::known_keys()).chain(qboard_lab::study::View::KEYS) {
        assert!(REFERENCE.contains(&format!("`{name}`")), "{name}");
    }
}

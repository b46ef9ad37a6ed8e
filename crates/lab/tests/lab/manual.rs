use qboard_lab::catalogue::{algorithms, worlds};

const REFERENCE: &str = concat!(
    include_str!("../../../../docs/scenarios.md"),
    include_str!("../../../../docs/models.md"),
    include_str!("../../../../docs/files.md"),
    include_str!("../../../../docs/pictures.md"),
    include_str!("../../../../docs/learning.md"),
    include_str!("../../../../docs/bandits.md"),
    include_str!("../../../../docs/lab.md"),
    include_str!("../../../../docs/tiger.md"),
    include_str!("../../../../docs/applications.md")
);

#[test]
fn every_example_runs() {
    let examples: Vec<_> = REFERENCE.split("```json").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 5);
    for example in examples {
        assert_eq!(qboard_lab::run(example).err(), None, "{example}");
    }
}

#[test]
fn every_name_is_documented() {
    let worlds = worlds()
        .iter()
        .flat_map(|world| world.about.parameters.iter().map(|setting| setting.key).chain([world.about.name]));
    let algorithms = algorithms().iter().map(|algorithm| algorithm.about.name);
    for name in worlds
        .chain(algorithms)
        .chain(qboard_lab::scenario::known_keys())
        .chain(qboard_lab::scenario::ViewSettings::KEYS)
    {
        assert!(REFERENCE.contains(&format!("`{name}`")), "{name}");
    }
}

#[test]
fn a_key_is_either_a_world_setting_or_at_the_top() {
    let top = qboard_lab::scenario::known_keys();
    let settings = worlds().iter().flat_map(|world| world.about.parameters).map(|setting| setting.key);
    assert_eq!(settings.filter(|key| top.contains(key)).collect::<Vec<_>>(), ["seed"]);
}

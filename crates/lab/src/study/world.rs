//! The `world` of a scenario.

use qboard_engine::bandits::NOISE_SD;
use qboard_engine::parameter::{Parameter, Settings};
use qboard_engine::schedule::Per;
use qboard_engine::worlds::World;
use qboard_engine::{Result, fail};
use serde_json::Value;

use super::{arms, values};
use crate::json::{self, At, Object};
use crate::simulation::InFamily;
use qboard_engine::catalogue::{ALGORITHMS, Algorithm, WORLDS};

/// The key that tells each form of world object, and its reader.
type Form = (&'static str, fn(&Object) -> Result<LoadedWorld>);

const FORMS: &[Form] = &[("name", read_built_in), ("arms", arms::read_fixed), ("random_arms", arms::read_random)];

pub struct LoadedWorld {
    pub world: World,
    /// Its name in the catalogue, if it is built in.
    pub name: Option<&'static str>,
    pub title: String,
    pub parameters: &'static [Parameter],
    pub settings: Settings,
    /// Top-level keys that the world brings with it.
    pub(super) defaults: Object,
    pub(super) source: Value,
    pub(super) written: Value,
}

impl LoadedWorld {
    pub(super) fn read(source: &Value) -> Result<Self> {
        let mut loaded = match source {
            Value::String(_) => read_built_in(&Object::from_iter([("name".to_owned(), source.clone())]))?,
            Value::Object(keys) => match FORMS.iter().find(|(key, _)| keys.contains_key(*key)) {
                Some((_, read)) => read(keys)?,
                None => {
                    let forms: Vec<_> = FORMS.iter().map(|&(key, _)| key).collect();
                    json::only_keys(keys, &forms)?;
                    fail!("needs one of the keys {}", forms.join(", "))
                }
            },
            other => return Err(json::expected("a name or an object", other)),
        };
        if let World::Bandit(bandit) = &loaded.world {
            loaded.defaults.insert(NOISE_SD.key.into(), bandit.arms.noise().into());
        }
        loaded.source = source.clone();
        Ok(loaded)
    }

    /// A world that the scenario spells out in `keys`.
    pub(super) fn custom(world: World, title: String, keys: &Object) -> Self {
        Self {
            world,
            name: None,
            title,
            parameters: &[],
            settings: Settings::default(),
            defaults: Object::new(),
            source: Value::Null,
            written: keys.clone().into(),
        }
    }

    pub fn algorithms(&self) -> impl Iterator<Item = &'static Algorithm> {
        ALGORITHMS.iter().filter(|algorithm| algorithm.fits(&self.world))
    }
}

fn read_built_in(given: &Object) -> Result<LoadedWorld> {
    let built_in = &WORLDS[json::option(&given["name"], "name", WORLDS.iter().map(|world| world.about.name))?];
    let (about, parameters) = (built_in.about, built_in.about.parameters.iter().copied());
    let known: Vec<_> = parameters.clone().map(|parameter| parameter.key).chain(["name"]).collect();
    json::only_keys(given, &known).at(about.name)?;

    let mut defaults: Object = serde_json::from_str(built_in.defaults).expect("a world's defaults are JSON");
    let mut keys = defaults.shift_remove("world").and_then(|own| own.as_object().cloned()).unwrap_or_default();
    keys.append(&mut given.clone());
    let settings = values::read_all(about.parameters, &keys, Per::Episode)?;
    let mut written = Object::from_iter([("name".to_owned(), about.name.into())]);
    written.append(&mut values::write_all(parameters, &settings));
    Ok(LoadedWorld {
        world: (built_in.build)(&settings)?,
        name: Some(about.name),
        title: about.title.to_owned(),
        parameters: about.parameters,
        settings,
        defaults,
        source: Value::Null,
        written: if about.parameters.is_empty() { about.name.into() } else { written.into() },
    })
}

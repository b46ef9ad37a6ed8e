//! The `world` of a scenario, or the one that its `log` implies.

use std::rc::Rc;

use qboard_engine::bandits::NOISE_SD;
use qboard_engine::environment::Transition;
use qboard_engine::parameter::{Parameter, Settings};
use qboard_engine::schedule::Per;
use qboard_engine::worlds::{GRID_PARAMETERS, Layout, World};
use qboard_engine::{Mdp, Result, fail, numeral};
use serde_json::Value;

use super::{arms, values};
use crate::catalogue;
use crate::catalogue::Algorithm;
use crate::formats::{NAMING_KEYS, arrays, grid, gymnasium, log, transitions};
use crate::json::{self, At, Object};
use crate::raw;
use crate::scenario::{Bulk, Scenario, WorldKeys};

/// The key that tells each form of world object, and its reader.
type Form = (&'static str, fn(&WorldKeys) -> Result<LoadedWorld>);

const FORMS: &[Form] = &[
    ("name", read_built_in),
    ("grid", read_grid),
    ("P", |keys| read_model(keys, &["P", "R", "layout"], &|_, keys| arrays::read(keys))),
    ("transitions", |keys| read_model(keys, &["transitions"], &transitions::from_json)),
    ("gymnasium", |keys| read_model(keys, &["gymnasium"], &gymnasium::read)),
    ("text", read_text),
    ("arms", |keys| arms::read_fixed(keys.small)),
    ("random_arms", |keys| arms::read_random(keys.small)),
];

/// Above this, nobody wants to step through single backups unless they say so.
const MOST_STATES_TO_STEP: usize = 2500;

#[derive(Clone)]
pub struct LoadedWorld {
    pub world: World,
    /// Its name in the catalogue, if it is built in.
    pub name: Option<&'static str>,
    pub title: String,
    pub parameters: &'static [Parameter],
    pub settings: Settings,
    /// Builds the same world with other settings.
    pub rebuild: Option<Rebuild>,
    /// The experience that the model was counted from.
    pub log: Option<Rc<[Transition]>>,
    /// Top-level keys that the world brings with it.
    pub(super) defaults: Object,
    pub(super) source: (Value, Bulk),
    pub(super) written: Value,
}

type Rebuild = Rc<dyn Fn(&Settings) -> Result<World>>;

impl LoadedWorld {
    /// Takes one of the `known` worlds if it is the same, since a large one is slow to build.
    pub(super) fn find_or_read(keys: &Object, bulk: &Bulk, known: &[Rc<Self>]) -> Result<Rc<Self>> {
        let is_log = keys.contains_key("log");
        let key = if is_log { "log" } else { "world" };
        let source = json::required(keys, key)?;
        let is_same =
            |world: &&Rc<Self>| world.log.is_some() == is_log && world.source.0 == *source && world.source.1 == *bulk;
        let read = || {
            let loaded = if is_log { read_log(source, bulk) } else { Self::read(source, bulk) };
            Ok(Rc::new(Self { source: (source.clone(), bulk.clone()), ..loaded.at(key)? }))
        };
        known.iter().find(is_same).cloned().map_or_else(read, Ok)
    }

    fn read(source: &Value, bulk: &Bulk) -> Result<Self> {
        let named = Object::from_iter([("name".to_owned(), source.clone())]);
        let small = if source.is_string() {
            &named
        } else {
            source.as_object().ok_or_else(|| json::expected("a name or an object", source))?
        };
        let Some((_, read)) = FORMS.iter().find(|(key, _)| small.contains_key(*key)) else {
            let forms: Vec<_> = FORMS.iter().map(|&(key, _)| key).collect();
            json::only_keys(small, &[&forms[..], &NAMING_KEYS, &["R"]].concat())?;
            fail!("needs one of the keys {}", forms.join(", "));
        };
        let mut loaded = read(&WorldKeys { small, bulk })?;
        match &loaded.world {
            World::Bandit(bandit) => loaded.defaults.insert(NOISE_SD.key.into(), bandit.arms.noise().into()),
            World::Mdp { mdp, .. } if mdp.state_count() > MOST_STATES_TO_STEP => {
                loaded.defaults.insert("algorithm".into(), "solve".into())
            }
            _ => None,
        };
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
            rebuild: None,
            log: None,
            defaults: Object::new(),
            source: Default::default(),
            written: keys.clone().into(),
        }
    }

    /// Builds a world from `keys` laid over its own `defaults`, which are then written out.
    pub(super) fn with_settings(
        parameters: &'static [Parameter],
        mut defaults: Object,
        keys: &Object,
        rebuild: Rebuild,
    ) -> Result<Self> {
        defaults.append(&mut keys.clone());
        let settings = values::read_all(parameters, &defaults, Per::Episode)?;
        let mut written = keys.clone();
        written.retain(|key, _| parameters.iter().all(|parameter| parameter.key != key));
        written.append(&mut values::write_all(parameters.iter().copied(), &settings));
        let world = rebuild(&settings)?;
        Ok(Self { parameters, settings, rebuild: Some(rebuild), ..Self::custom(world, String::new(), &written) })
    }

    /// The same for worlds that are the same.
    pub(crate) fn description(&self) -> (String, &Bulk) {
        (self.written.to_string(), &self.source.1)
    }

    pub fn prefers_plot(&self, name: &str) -> bool {
        self.defaults.get("plot").is_some_and(|plot| plot == name)
    }

    pub fn algorithms(&self) -> impl Iterator<Item = &'static Algorithm> {
        catalogue::algorithms().iter().filter(|algorithm| algorithm.fits(&self.world))
    }
}

pub(super) fn only_keys(keys: &Object, own: &[&'static str], parameters: &[Parameter]) -> Result<()> {
    json::only_keys(
        keys,
        &own.iter().copied().chain(parameters.iter().map(|parameter| parameter.key)).collect::<Vec<_>>(),
    )
}

fn read_built_in(keys: &WorldKeys) -> Result<LoadedWorld> {
    let (worlds, name) = (catalogue::worlds(), &keys.small["name"]);
    let built_in = &worlds[json::option(name, "name", worlds.iter().map(|world| world.about.name))?];
    let about = built_in.about;
    only_keys(keys.small, &["name"], about.parameters).at(about.name)?;
    let mut defaults = json::object(&raw::value(built_in.defaults)?)?.clone();
    let own = defaults.shift_remove("world").and_then(|own| own.as_object().cloned()).unwrap_or_default();
    let loaded = LoadedWorld::with_settings(about.parameters, own, keys.small, Rc::new(built_in.build))?;
    let written = if about.parameters.is_empty() { about.name.into() } else { loaded.written };
    Ok(LoadedWorld { name: Some(about.name), title: about.title.to_owned(), defaults, written, ..loaded })
}

fn read_grid(keys: &WorldKeys) -> Result<LoadedWorld> {
    only_keys(keys.small, &grid::KEYS, GRID_PARAMETERS)?;
    let layout = Layout::new(grid::read(keys)?);
    let title = format!("a {}×{} grid", layout.map.width, layout.map.height());
    let rebuild = Rc::new(move |settings: &Settings| layout.clone().compile(settings));
    Ok(LoadedWorld { title, ..LoadedWorld::with_settings(GRID_PARAMETERS, Object::new(), keys.small, rebuild)? })
}

/// `read` gets the text under the first of the form's `own` keys.
fn read_model(keys: &WorldKeys, own: &[&str], read: &dyn Fn(&str, &WorldKeys) -> Result<Mdp>) -> Result<LoadedWorld> {
    json::only_keys(keys.small, &[own, &NAMING_KEYS].concat())?;
    let mdp = read(&keys.text(own[0]).unwrap_or_default(), keys)?;
    let states = mdp.state_count() - usize::from(mdp.space().has_added_end);
    let title = format!("a model of {} state{}", numeral::count(states as u64), if states == 1 { "" } else { "s" });
    Ok(LoadedWorld::custom(World::graph(mdp), title, keys.small))
}

/// A file's contents: a world or a scenario in JSON, a bare list of transitions or Gymnasium table, or a table.
fn read_text(keys: &WorldKeys) -> Result<LoadedWorld> {
    let content = keys.file()?;
    let Some(inner) = Scenario::from_json_file(&content).transpose()? else {
        return read_model(keys, &["text"], &|_, keys| transitions::from_table(&content, keys));
    };
    json::only_keys(keys.small, &[&["text", "layout"][..], &NAMING_KEYS].concat())?;
    let mut source = json::required(&inner.keys, "world")?.clone();
    for key in keys.small.keys().filter(|&key| key != "text") {
        let Value::Object(world) = &mut source else { fail!("\"{key}\" does not apply to a built-in world") };
        world.insert(key.clone(), keys.value(key)?.unwrap_or_default());
    }
    let mut loaded = LoadedWorld::read(&source, &inner.bulk)?;
    loaded.defaults.extend(inner.keys.get("gamma").map(|gamma| ("gamma".to_owned(), gamma.clone())));
    // Its settings are inside the text, where no slider can reach them.
    Ok(LoadedWorld { defaults: loaded.defaults, ..LoadedWorld::custom(loaded.world, loaded.title, keys.small) })
}

fn read_log(source: &Value, bulk: &Bulk) -> Result<LoadedWorld> {
    let small = source.as_object().ok_or_else(|| json::expected("{\"text\": a file's contents}", source))?;
    json::only_keys(small, &["text"])?;
    let (mdp, moves) = log::read(&WorldKeys { small, bulk }.file()?)?;
    let title =
        format!("a log of {} move{}", numeral::count(moves.len() as u64), if moves.len() == 1 { "" } else { "s" });
    let defaults = json::object(&raw::value(r#"{"algorithm": "q-learning", "episodes": 1}"#)?)?.clone();
    Ok(LoadedWorld { log: Some(moves.into()), defaults, ..LoadedWorld::custom(World::graph(mdp), title, small) })
}

//! Reading the source of a world, in whichever form it is given.

use std::rc::Rc;

use qboard_engine::environment::Transition;
use qboard_engine::parameter::{GAMMA, Parameter, Settings};
use qboard_engine::schedule::Per;
use qboard_engine::worlds::{Layout, World};
use qboard_engine::{Mdp, Result, fail, numeral};
use qboard_formats::{Fields, NAMING_KEYS, arms, arrays, grid, gymnasium, log, transitions};

use super::LoadedWorld;
use crate::scenario::{Entry, File, Setting, WorldChoice, WorldSource};

/// The keys that tell the forms of a world of one's own apart.
const FORMS: [&str; 7] = ["grid", "P", "transitions", "gymnasium", "text", "arms", "random_arms"];

pub type Rebuild = Rc<dyn Fn(&Settings) -> Result<World>>;

/// What was read from the source of a world: enough to build it with any settings.
pub struct Recipe {
    pub title: String,
    pub build: Rebuild,
    pub log: Option<Rc<[Transition]>>,
    pub file_gamma: Option<f64>,
    /// Those of the world inside a file.
    pub defaults: Entry,
}

impl Recipe {
    pub fn read(choice: &WorldChoice) -> Result<Self> {
        match &choice.source {
            WorldSource::BuiltIn(_) => {
                let world = choice.origin().expect("its name is from the catalogue");
                Ok(Self::new(world.about.title.to_owned(), Rc::new(world.build)))
            }
            WorldSource::Own(keys) => Self::read_own(keys, choice.parameters()),
            WorldSource::Log(keys) => {
                let (mdp, moves) = log::read(&keys.file()?)?;
                let title = format!("a log of {}", counted(moves.len(), "move"));
                Ok(Self { log: Some(moves.into()), ..Self::fixed(title, World::graph(mdp)) })
            }
        }
    }

    fn read_own(keys: &Fields, parameters: &[Parameter]) -> Result<Self> {
        let settings: Vec<_> = parameters.iter().map(|parameter| parameter.key).collect();
        let only = |own: &[&str], more: &[&str]| keys.only(&[own, more].concat());
        let text = |key| keys.text(key).unwrap_or_default();
        match FORMS.into_iter().find(|form| keys.has(form)) {
            Some("grid") => {
                only(&grid::KEYS, &settings)?;
                let layout = Layout::new(grid::read(keys)?);
                let title = format!("a {}×{} grid", layout.map.width, layout.map.height());
                Ok(Self::new(title, Rc::new(move |settings| layout.clone().compile(settings))))
            }
            Some("P") => {
                only(&["P", "R", "layout"], &NAMING_KEYS).and_then(|()| arrays::read(keys)).map(Self::of_model)
            }
            Some(form @ "transitions") => {
                only(&[form], &NAMING_KEYS)?;
                transitions::from_json(text(form), keys).map(Self::of_model)
            }
            Some(form @ "gymnasium") => {
                only(&[form], &NAMING_KEYS)?;
                gymnasium::read(text(form), keys).map(Self::of_model)
            }
            Some("text") => Self::read_file(keys),
            Some(form) => {
                only(&[form, "actions"], &settings)?;
                let bandit = arms::read(keys)?;
                let title = format!("a bandit with {}", counted(bandit.arms.count(), "arm"));
                Ok(Self::new(title, Rc::new(move |settings| Ok(World::Bandit(bandit.clone().changing(settings))))))
            }
            None => {
                only(&[&FORMS[..], &["name", "R"]].concat(), &NAMING_KEYS)?;
                fail!("needs one of the keys name, {}", FORMS.join(", "))
            }
        }
    }

    /// Reads a file's contents: a table, or a world or a scenario in JSON.
    fn read_file(keys: &Fields) -> Result<Self> {
        let contents = keys.file()?;
        let Some(file) = File::read_json(&contents)? else {
            keys.only(&[&["text"][..], &NAMING_KEYS].concat())?;
            return transitions::from_table(&contents, keys).map(Self::of_model);
        };
        keys.only(&[&["text", "layout"][..], &NAMING_KEYS].concat())?;
        let Entry { world, settings, .. } = file.into_scenario().shared;
        let Some(mut inner) = world.filter(|world| !world.is_log()) else { fail!("\"world\" is missing") };
        for (key, text) in keys.iter().filter(|(key, _)| *key != "text") {
            let WorldSource::Own(fields) = &mut inner.source else {
                fail!("\"{key}\" does not apply to a built-in world")
            };
            fields.insert_text(key, text);
        }
        // Its settings are inside the text, where no slider can reach them.
        let loaded = LoadedWorld::read(&inner)?;
        let values = Setting::values_for(&[GAMMA], &settings, Per::Episode)?;
        let file_gamma = values.has(GAMMA).then(|| values.number(GAMMA));
        Ok(Self { file_gamma, defaults: loaded.defaults, ..Self::fixed(loaded.title, loaded.world) })
    }

    fn new(title: String, build: Rebuild) -> Self {
        Self { title, build, log: None, file_gamma: None, defaults: Entry::default() }
    }

    /// For a world that has no settings.
    fn fixed(title: String, world: World) -> Self {
        Self::new(title, Rc::new(move |_| Ok(world.clone())))
    }

    fn of_model(mdp: Mdp) -> Self {
        let states = mdp.state_count() - usize::from(mdp.space().has_added_end);
        Self::fixed(format!("a model of {}", counted(states, "state")), World::graph(mdp))
    }
}

fn counted(count: usize, thing: &str) -> String {
    format!("{} {thing}{}", numeral::count(count as u64), if count == 1 { "" } else { "s" })
}

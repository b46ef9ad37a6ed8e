//! Reading the source of a world, in whichever form it is given.

use std::rc::Rc;

use qboard_engine::environment::Transition;
use qboard_engine::parameter::{GAMMA, Parameter, Settings};
use qboard_engine::schedule::Per;
use qboard_engine::worlds::{Layout, World};
use qboard_engine::{Result, fail, numeral};
use qboard_formats::check::Remark;
use qboard_formats::json::{self, At};
use qboard_formats::model::{self, Reading};
use qboard_formats::parameters::{PARAMETERS, RANGES};
use qboard_formats::table::Kind;
use qboard_formats::{Fields, NAMING_KEYS, arms, drawing, grid};

use super::{LoadedWorld, own_parameters};
use crate::scenario::{Entry, File, Setting, WorldChoice, WorldSource, take_gamma};

/// The keys that tell the forms of a world of one's own apart.
const FORMS: [&str; 7] = ["grid", "P", "transitions", "gymnasium", "text", "arms", "random_arms"];

pub type Rebuild = Rc<dyn Fn(&Settings) -> Result<World>>;

/// What was read from the source of a world: enough to build it with any settings.
pub struct Recipe {
    pub title: String,
    pub build: Rebuild,
    /// Those that the world declares itself.
    pub parameters: Vec<Parameter>,
    pub log: Option<Rc<[Transition]>>,
    pub file_gamma: Option<f64>,
    pub remarks: Vec<Remark>,
    /// Those of the world inside a file.
    pub defaults: Entry,
}

impl Recipe {
    pub fn read(choice: &WorldChoice) -> Result<Self> {
        let Some(mut keys) = choice.keys().cloned() else {
            let world = choice.origin().expect("its name is from the catalogue");
            return Ok(Self::new(world.about.title.to_owned(), Rc::new(world.build)));
        };
        let (gamma, note) = (take_gamma(&mut keys)?, keys.optional("note", |note| json::text(note).map(Remark::new))?);
        keys.remove("note");
        let mut recipe = match choice.is_log() {
            true => Self::of_model(&keys, |keys| model::from_table(&keys.file()?, Some(Kind::Log), keys))?,
            false => Self::read_own(&keys, choice.parameters())?,
        };
        recipe.remarks.splice(..0, note);
        if !recipe.parameters.is_empty() {
            recipe.build = recipe.reading_anew(keys);
        }
        Ok(Self { file_gamma: gamma.or(recipe.file_gamma), ..recipe })
    }

    /// Builds the world by reading its `keys` again, unless its parameters have the values that it was read with.
    fn reading_anew(&self, keys: Fields) -> Rebuild {
        let (as_read, parameters) = (self.build.clone(), self.parameters.clone());
        Rc::new(move |settings| {
            if parameters.iter().all(|&own| settings.get(own) == Settings::default().get(own)) {
                return as_read(settings);
            }
            (Self::read_own(&own_parameters::keys_with(&keys, &parameters, settings), &[])?.build)(settings)
        })
    }

    fn read_own(keys: &Fields, parameters: &[Parameter]) -> Result<Self> {
        let settings: Vec<_> = parameters.iter().map(|parameter| parameter.key).collect();
        let only = |own: &[&str], more: &[&str]| keys.only(&[own, more].concat());
        let form = FORMS.into_iter().find(|form| keys.has(form));
        if keys.has(PARAMETERS) && !matches!(form, Some("P" | "transitions" | "text")) {
            fail!("{PARAMETERS}: these go beside \"transitions\", a table's \"text\", or \"P\" and \"R\"");
        }
        match form {
            Some("grid") => {
                only(&grid::KEYS, &settings)?;
                let layout = Layout::new(grid::read(keys)?);
                let title = format!("a {}×{} grid", layout.map.width, layout.map.height());
                Ok(Self::new(title, Rc::new(move |settings| layout.clone().compile(settings))))
            }
            Some("P" | "transitions" | "gymnasium") => Self::of_model(keys, model::from_json),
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

    /// Reads a file's contents: a table, a world in any format, or a scenario.
    fn read_file(keys: &Fields) -> Result<Self> {
        let contents = keys.file()?;
        let Some(file) = File::read_unless_table(&contents)? else {
            return Self::of_model(keys, |keys| model::from_table(&contents, None, keys));
        };
        keys.only(&[&["text", "layout", "columns", "map", PARAMETERS, RANGES][..], &NAMING_KEYS].concat())?;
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
        let file_gamma = values.has(GAMMA).then(|| values.number(GAMMA)).or(loaded.file_gamma);
        Ok(Self {
            file_gamma,
            parameters: if keys.has(PARAMETERS) { loaded.own_parameters().into() } else { Vec::new() },
            log: loaded.log,
            remarks: loaded.remarks,
            defaults: loaded.defaults,
            ..Self::fixed(loaded.title, loaded.world)
        })
    }

    fn new(title: String, build: Rebuild) -> Self {
        Self {
            title,
            build,
            parameters: Vec::new(),
            log: None,
            file_gamma: None,
            remarks: Vec::new(),
            defaults: Entry::default(),
        }
    }

    /// For a world that has no settings.
    fn fixed(title: String, world: World) -> Self {
        Self::new(title, Rc::new(move |_| Ok(world.clone())))
    }

    /// `read` gets the keys without `map`, which only says how to draw the model.
    fn of_model(keys: &Fields, read: impl FnOnce(&Fields) -> Result<Reading>) -> Result<Self> {
        let mut of_model = keys.clone();
        of_model.remove("map");
        let Reading { mdp, log, remarks, parameters } = read(&of_model)?;
        let title = match &log {
            Some(moves) => format!("a log of {}", counted(moves.len(), "move")),
            None => {
                format!("a model of {}", counted(mdp.state_count() - usize::from(mdp.space().has_added_end), "state"))
            }
        };
        let world = match keys.text("map") {
            Some(map) => drawing::read(map, mdp.space()).at("map")?.showing(mdp),
            None => World::graph(mdp),
        };
        let parameters = parameters.iter().map(own_parameters::describe).collect();
        Ok(Self { log: log.map(Rc::from), remarks, parameters, ..Self::fixed(title, world) })
    }
}

fn counted(count: usize, thing: &str) -> String {
    format!("{} {thing}{}", numeral::count(count as u64), if count == 1 { "" } else { "s" })
}

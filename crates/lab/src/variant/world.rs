//! The `world` of a scenario, or the one that its `log` implies, built and with its defaults.

use std::rc::Rc;

use qboard_engine::Result;
use qboard_engine::bandits::NOISE_SD;
use qboard_engine::environment::Transition;
use qboard_engine::parameter::{GAMMA, Parameter, Settings};
use qboard_engine::schedule::Per;
use qboard_engine::worlds::World;
use qboard_formats::Fields;
use qboard_formats::check::{self, Remark};
use qboard_formats::json::{self, At};

use super::recipe::{Rebuild, Recipe};
use crate::catalogue::{self, Algorithm, EPISODES};
use crate::scenario::{Entry, Setting, SettingMap, WorldChoice, WorldSource};

/// Above this, nobody wants to step through single backups unless they say so.
const MOST_STATES_TO_STEP: usize = 2500;

pub struct LoadedWorld {
    pub world: World,
    /// Its name in the catalogue, if it is built in.
    pub name: Option<&'static str>,
    pub title: String,
    /// The settings of its kind of world, and then the parameters that it declares itself.
    pub parameters: Vec<Parameter>,
    pub settings: Settings,
    /// Builds the same world with other settings.
    pub rebuild: Rebuild,
    /// The experience that the model was counted from.
    pub log: Option<Rc<[Transition]>>,
    /// The discount that its file gives.
    pub file_gamma: Option<f64>,
    /// What the checker has found in a world of one's own.
    pub remarks: Vec<Remark>,
    /// The algorithm and the settings that it brings with it.
    pub(super) defaults: Entry,
    /// The curve that tells most.
    preferred_plot: Option<String>,
    choice: WorldChoice,
}

/// What a built-in world prefers to the parameters' own defaults.
#[derive(Default)]
struct Defaults {
    entry: Entry,
    world: SettingMap,
    plot: Option<String>,
}

impl LoadedWorld {
    /// Takes one of the `known` worlds if it is the same, since a large one is slow to build, or else adds to them.
    pub(super) fn find_or_read(choice: &WorldChoice, known: &mut Vec<Rc<Self>>) -> Result<Rc<Self>> {
        if let Some(world) = known.iter().find(|world| world.is_built_from(choice)) {
            return Ok(world.clone());
        }
        let world = Rc::new(Self::read(choice).at(choice.key())?);
        known.push(world.clone());
        Ok(world)
    }

    /// Whether `choice` gives this very world. It may leave out defaults that this one's choice wrote, or the reverse.
    pub(crate) fn is_built_from(&self, choice: &WorldChoice) -> bool {
        let is_same =
            |settings: Settings| self.parameters.iter().all(|&own| settings.get(own) == self.settings.get(own));
        self.choice.based_on == choice.based_on
            && self.choice.source == choice.source
            && Defaults::of(choice).and_then(|defaults| defaults.settings_of(choice)).is_ok_and(is_same)
    }

    pub(super) fn read(choice: &WorldChoice) -> Result<Self> {
        let defaults = Defaults::of(choice)?;
        let mut settings = defaults.settings_of(choice)?;
        let Recipe { title, build, parameters: own, log, file_gamma, remarks, defaults: of_file } =
            Recipe::read(choice)?;
        for &parameter in &own {
            let value = settings.get(parameter);
            settings = settings.with(parameter, value);
        }
        let mut loaded = Self {
            world: build(&settings)?,
            name: if let WorldSource::BuiltIn(name) = choice.source { Some(name) } else { None },
            title,
            parameters: [choice.parameters(), &own].concat(),
            settings,
            rebuild: build,
            log,
            file_gamma,
            remarks,
            defaults: of_file.over(&defaults.entry),
            preferred_plot: defaults.plot,
            choice: choice.clone(),
        };
        loaded.add_defaults_from_contents();
        if let Some(remark) =
            loaded.world.mdp().filter(|_| loaded.name.is_none()).and_then(|mdp| check::nothing_pays(mdp))
            && !loaded.remarks.contains(&remark)
        {
            loaded.remarks.push(remark);
        }
        Ok(loaded)
    }

    fn add_defaults_from_contents(&mut self) {
        let named = |name: &String| self.algorithms().find(|algorithm| algorithm.about.name == name);
        let plans = self.defaults.algorithm.as_ref().and_then(named).is_none_or(|algorithm| algorithm.family().plans);
        let defaults = &mut self.defaults;
        if let Some(gamma) = self.file_gamma {
            defaults.choose(GAMMA.key, Setting::Number(gamma));
        }
        if self.log.is_some() {
            defaults.algorithm = Some("q-learning".into());
            defaults.choose(EPISODES.key, Setting::Number(1.0));
        } else if let World::Bandit(bandit) = &self.world {
            defaults.choose(NOISE_SD.key, Setting::Number(bandit.arms.noise()));
        } else if plans && self.world.mdp().is_some_and(|mdp| mdp.state_count() > MOST_STATES_TO_STEP) {
            defaults.algorithm = Some("solve".into());
        }
    }

    /// A value that is equal for worlds that behave the same, and that can be hashed.
    pub(crate) fn description(&self) -> (&WorldSource, String) {
        (&self.choice.source, format!("{:?}", Setting::all_of(&self.parameters, &self.settings)))
    }

    /// The settings that its kind of world has.
    pub fn given_parameters(&self) -> &'static [Parameter] {
        self.choice.parameters()
    }

    /// The parameters that it declares itself.
    pub fn own_parameters(&self) -> &[Parameter] {
        &self.parameters[self.given_parameters().len()..]
    }

    pub fn prefers_plot(&self, name: &str) -> bool {
        self.preferred_plot.as_deref() == Some(name)
    }

    pub fn algorithms(&self) -> impl Iterator<Item = &'static Algorithm> {
        catalogue::algorithms().iter().filter(|algorithm| algorithm.fits(&self.world))
    }
}

impl Defaults {
    /// A world of one's own takes the defaults of the world that it is based on, except for those inside `world`.
    fn of(choice: &WorldChoice) -> Result<Self> {
        let Some(origin) = choice.origin() else { return Ok(Self::default()) };
        let (mut defaults, mut world) = (Self::default(), WorldChoice::new(WorldSource::BuiltIn(origin.about.name)));
        for (key, text) in Fields::parse(origin.defaults)?.iter() {
            match key {
                "plot" => defaults.plot = Some(json::name(&json::parse(text)?)?),
                "world" => {
                    json::object(&json::parse(text)?)?.iter().try_for_each(|(key, value)| world.set(key, value))?
                }
                _ => defaults.entry.set(key, text)?,
            }
        }
        if world.source == choice.source {
            defaults.world = world.settings;
        }
        Ok(defaults)
    }

    fn settings_of(&self, choice: &WorldChoice) -> Result<Settings> {
        let settings = self.world.clone().into_iter().chain(choice.settings.clone()).collect();
        Setting::values_for(choice.parameters(), &settings, Per::Episode)
    }
}

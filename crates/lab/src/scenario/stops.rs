//! The states that a clicker walks through. Each stop is a step, or changes that add to those before.

use qboard_engine::{Result, fail};
use qboard_formats::Fields;
use qboard_formats::json::{self, At, Object};
use serde_json::Value;

use super::{InForce, MAX_EXACT, Scenario, WorldChoice};

const MOST_STOPS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Step(u64),
    /// See [`Scenario::change`].
    Changes(Object),
}

/// Where the stops begin, for a board that has left that state by a stop or by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub start: Scenario,
    /// How many stops have been passed.
    pub stop: usize,
}

impl Stop {
    pub fn read(stop: &Value) -> Result<Self> {
        match stop {
            Value::Number(_) => Ok(Self::Step(json::count(stop, (0, MAX_EXACT)).at("step")?)),
            Value::Object(changes) => Ok(Self::Changes(changes.clone())),
            _ => Err(json::expected("a step, or changes such as {\"gamma\": 0.5}", stop)),
        }
    }

    pub fn read_all(stops: &Value) -> Result<Vec<Self>> {
        let stops = json::list(stops)?;
        if stops.len() > MOST_STOPS {
            fail!("there can be up to {MOST_STOPS} stops");
        }
        stops.iter().zip(1..).map(|(stop, number)| Self::read(stop).at(format_args!("stop {number}"))).collect()
    }

    pub fn to_json(&self) -> Value {
        match self {
            Self::Step(step) => (*step).into(),
            Self::Changes(changes) => changes.clone().into(),
        }
    }
}

impl Scenario {
    /// The scenario that the stops begin from.
    pub fn start(&self) -> &Self {
        self.plan.as_ref().map_or(self, |plan| &plan.start)
    }

    /// How many stops have been passed.
    pub fn stop(&self) -> usize {
        self.plan.as_ref().map_or(0, |plan| plan.stop)
    }

    /// The board as it stands, with no stops to walk, no quiz, and without playing by itself.
    pub fn at_rest(mut self) -> Self {
        (self.view.stops, self.view.autoplay, self.view.quiz, self.plan) = Default::default();
        self
    }

    /// A board that stands at the start of its stops needs no plan.
    pub fn set_plan(&mut self, mut plan: Plan) {
        if plan.stop == 0 {
            // The stops will start from whichever step the board has reached by then.
            plan.start.step = None;
        }
        let is_start = plan.stop == 0 && plan.start == Self { step: None, plan: None, ..self.clone() };
        self.plan = (!is_start).then(|| plan.into());
    }

    /// Makes the changes of one stop.
    pub fn pass(&mut self, stop: &Stop) -> Result<()> {
        match stop {
            Stop::Step(step) => self.step = Some(*step),
            Stop::Changes(changes) => self.change(changes, None)?,
        }
        Ok(())
    }

    /// The scenario after this many of its stops. `in_force` are its own values, which a stop that goes to another
    /// world of the same kind keeps, just as it does in a link, where they are written out.
    pub fn at_stop(&self, count: usize, in_force: &[InForce]) -> Result<Self> {
        let pass_stops = |mut scenario: Self| {
            for (stop, number) in self.view.stops.iter().take(count).zip(1..) {
                scenario.pass(stop).at(format_args!("stop {number}"))?;
            }
            scenario.view.stops.clone_from(&self.view.stops);
            Ok(scenario)
        };
        let changed = pass_stops(self.clone())?;
        match (&self.shared.world, &changed.shared.world) {
            (Some(old), Some(new)) if old.source != new.source && old.kind() == new.kind() => {
                pass_stops(self.with_defaults(in_force))
            }
            _ => Ok(changed),
        }
    }
}

impl Plan {
    /// Reads what [`Self::to_json`] wrote beside the `present` scenario.
    pub(super) fn read(text: &str, present: &Scenario) -> Result<Self> {
        let fields = Fields::parse(text)?;
        fields.only(&["stop", "start", "same_world"])?;
        let mut keys = Fields::parse(fields.text("start").unwrap_or("{}")).at("start")?;
        keys.remove("plan");
        let mut start = Scenario::read(&keys).at("start")?;
        if let Some(settings) = fields.value("same_world")? {
            let Some(world) = &present.shared.world else { fail!("\"world\" is missing") };
            let mut world = WorldChoice { settings: Default::default(), ..world.clone() };
            json::object(&settings)?.iter().try_for_each(|(key, value)| world.set(key, value)).at("same_world")?;
            start.shared.world = Some(world);
        }
        (start.view.stops, start.view.site) = (present.view.stops.clone(), present.view.site.clone());
        let stop = fields.optional("stop", |stop| json::count(stop, (0, present.view.stops.len() as u64)))?;
        Ok(Self { start, stop: stop.unwrap_or(0) as usize })
    }

    /// The stops, and a world that differs only in its settings, are not written a second time.
    pub(super) fn to_json(&self, present: &Scenario) -> String {
        let (mut fields, mut start) = (Fields::default(), self.start.clone());
        (start.view.stops, start.view.site) = Default::default();
        fields.insert("stop", self.stop);
        let is_same = |world: &mut WorldChoice| {
            present
                .shared
                .world
                .as_ref()
                .is_some_and(|now| now.source == world.source && now.based_on == world.based_on)
        };
        if let Some(world) = start.shared.world.take_if(is_same) {
            let settings = world.settings.iter().map(|(key, setting)| (key.clone(), setting.to_json()));
            fields.insert("same_world", settings.collect::<Object>());
        }
        fields.insert_text("start", &start.to_json());
        fields.to_json()
    }
}

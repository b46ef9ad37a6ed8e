//! The `nodes` of a view: where the reader has dragged the nodes of a graph.

use qboard_engine::Result;
use qboard_engine::expr::Part;
use qboard_engine::mdp::ActionSpace;
use qboard_formats::json::{self, At};
use serde_json::Value;

/// The node of a state, or of one of its actions, and its place.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedNode {
    state: String,
    action: Option<String>,
    /// Fractions of the picture's width and height, from its top left corner.
    pub place: (f64, f64),
}

impl PlacedNode {
    pub fn new(space: &ActionSpace, part: Part, place: (f64, f64)) -> Self {
        let state = space.states[space.state_holding(part)].to_owned();
        let action = if let Part::Choice(choice) = part { Some(space.action_name(choice).to_owned()) } else { None };
        Self { state, action, place }
    }

    /// The part that it names. An edit may have taken that out of the world.
    pub fn part(&self, space: &ActionSpace) -> Option<Part> {
        let state = space.states.position(&self.state)?;
        match &self.action {
            Some(action) => space.choice_named(state, action).ok().map(Part::Choice),
            None => Some(Part::State(state)),
        }
    }

    pub(super) fn read_all(value: &Value) -> Result<Vec<Self>> {
        let read = |(node, number)| Self::read(node).at(format_args!("node {number}"));
        json::list(value)?.iter().zip(1..).map(read).collect()
    }

    fn read(value: &Value) -> Result<Self> {
        let (state, action, x, y) = match value.as_array().map(Vec::as_slice) {
            Some([state, x, y]) => (state, None, x, y),
            Some([state, action, x, y]) => (state, Some(action), x, y),
            _ => return Err(json::expected("[state, x, y] or [state, action, x, y]", value)),
        };
        let place = (json::number(x, (0.0, 1.0))?, json::number(y, (0.0, 1.0))?);
        Ok(Self { state: json::name(state)?, action: action.map(json::name).transpose()?, place })
    }

    pub fn to_json(&self) -> Value {
        let names = [&self.state].into_iter().chain(&self.action).map(|name| Value::from(name.as_str()));
        names.chain([self.place.0, self.place.1].map(json::from_number)).collect()
    }
}

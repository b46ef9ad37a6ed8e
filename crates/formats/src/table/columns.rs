//! What a column can be, what such columns are usually called, and the key `columns`, in which a user says so.

use qboard_engine::{Error, Result, fail};
use serde_json::Value;

use crate::Fields;
use crate::json::{self, At};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    State,
    Action,
    Next,
    Probability,
    Reward,
    /// Whether the transition ends the episode.
    Done,
    /// Whether the episode was cut off after this move of a log.
    Truncated,
    Episode,
    Q,
}

/// What a user has said about one [`Role`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    Heading(String),
    /// From 0 here, and from 1 in JSON.
    Position(usize),
    /// The table has no such column.
    Absent,
    /// The user must be asked. A migration writes this where an earlier version's reading was doubtful.
    Ask,
}

/// The key `columns`. A role that it leaves out is found from the headings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns([Option<Choice>; Role::ALL.len()]);

const ASK: &str = "?";

impl Role {
    pub const ALL: [Self; 9] = [
        Self::State,
        Self::Action,
        Self::Next,
        Self::Probability,
        Self::Reward,
        Self::Done,
        Self::Truncated,
        Self::Episode,
        Self::Q,
    ];

    pub fn key(self) -> &'static str {
        ["state", "action", "next_state", "probability", "reward", "done", "truncated", "episode", "q"][self as usize]
    }

    /// What to call it in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Next => "next state",
            Self::Done => "end of the episode",
            Self::Truncated => "cut-off",
            Self::Q => "Q value",
            _ => self.key(),
        }
    }

    /// Its usual headings, as [`plain`] writes them. The earlier one wins, so that "p" may be some other column.
    #[rustfmt::skip]
    fn headings(self) -> &'static [&'static str] {
        match self {
            Self::State => &[
                "state", "s", "from", "fromstate", "statefrom", "source", "currentstate", "observation", "obs",
                "idstatefrom",
            ],
            Self::Action => &["action", "a", "idaction"],
            Self::Next => &[
                "nextstate", "next", "to", "tostate", "stateto", "s'", "state'", "sprime", "snext", "s2", "target",
                "newstate", "statenew", "snew", "statenext", "successor", "nextobservation", "nextobs", "sp",
                "idstateto",
            ],
            Self::Probability => &[
                "probability", "prob", "p", "transitionprobability", "chance", "probabilities", "probs", "pr",
                "transitionprob",
            ],
            Self::Reward => &["reward", "r"],
            Self::Done => &["terminated", "done", "terminal", "isterminal", "dones", "isdone"],
            Self::Truncated => &["truncated", "timeout"],
            Self::Episode => &["episode", "episodeid"],
            Self::Q => &["q", "qvalue", "value"],
        }
    }

    /// Whether one of the `headings` is usual for it.
    pub fn is_among(self, headings: &[String]) -> bool {
        self.find_in(&headings.iter().map(|heading| plain(heading)).collect::<Vec<_>>()).is_some()
    }

    /// The position of the heading that best names this role, among `headings` that are [`plain`].
    pub(super) fn find_in(self, headings: &[String]) -> Option<usize> {
        let names = |usual: &str, heading: &str| {
            heading == usual || (usual.len() > 4 && heading.strip_suffix('s') == Some(usual))
        };
        self.headings().iter().find_map(|usual| headings.iter().position(|heading| names(usual, heading)))
    }
}

/// A heading in lower case, without spaces, punctuation or a unit in brackets.
pub(super) fn plain(heading: &str) -> String {
    let before_unit = heading.split(['(', '[']).next().unwrap_or_default().replace(['′', '’'], "'").to_lowercase();
    before_unit.chars().filter(|&letter| letter.is_alphanumeric() || letter == '\'').collect()
}

impl Columns {
    /// Reads `columns` from the `keys` of a world or a log.
    pub fn read(keys: &Fields) -> Result<Self> {
        let mut columns = Self::default();
        let Some(given) = keys.value("columns")? else { return Ok(columns) };
        for (key, value) in json::object(&given).at("columns")? {
            let Some(role) = Role::ALL.into_iter().find(|role| role.is_among(std::slice::from_ref(key))) else {
                return Err(Error::unknown("key", key, &mut Role::ALL.map(Role::key).into_iter()).at("columns"));
            };
            columns.set(role, read_choice(value).at(key).at("columns")?);
        }
        Ok(columns)
    }

    pub fn get(&self, role: Role) -> Option<&Choice> {
        self.0[role as usize].as_ref()
    }

    pub fn set(&mut self, role: Role, choice: Choice) {
        self.0[role as usize] = Some(choice);
    }

    /// Leaves the role to be found from the headings.
    pub fn unset(&mut self, role: Role) {
        self.0[role as usize] = None;
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub fn to_json(&self) -> Value {
        let entry = |role: Role| {
            let value = match self.get(role)? {
                Choice::Heading(heading) => heading.as_str().into(),
                Choice::Position(column) => (column + 1).into(),
                Choice::Absent => Value::Null,
                Choice::Ask => ASK.into(),
            };
            Some((role.key(), value))
        };
        Role::ALL.into_iter().filter_map(entry).collect()
    }
}

impl Choice {
    /// Names a column by its heading if that is unique, and otherwise by its position.
    pub fn of_column(column: usize, headings: &[String]) -> Self {
        let is_unique = |heading: &String| headings.iter().filter(|other| *other == heading).count() == 1;
        match headings.get(column) {
            Some(heading) if is_unique(heading) && !["", ASK].contains(&heading.as_str()) => {
                Self::Heading(heading.clone())
            }
            _ => Self::Position(column),
        }
    }
}

fn read_choice(value: &Value) -> Result<Choice> {
    Ok(match value {
        Value::Null => Choice::Absent,
        Value::String(text) if text == ASK => Choice::Ask,
        Value::String(heading) => Choice::Heading(heading.clone()),
        Value::Number(number) if number.as_u64() == Some(0) => fail!("columns are counted from 1, not from 0"),
        Value::Number(_) => Choice::Position(json::count(value, (1, 1000))? as usize - 1),
        _ => return Err(json::expected("a heading, a position or null", value)),
    })
}

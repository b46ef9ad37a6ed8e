//! Tony Cassandra's `.mdp` format: a preamble that declares states and actions, and then entries of T and R.

mod entries;
mod labels;
mod model;
mod start;
mod tokens;

use qboard_engine::{Place, Result, fail, quoted};

use self::entries::Sparse;
use self::labels::{Labels, is_number};
use self::model::{Model, Quantity};
use self::tokens::Tokens;
use crate::{Fields, indexed};

const PREAMBLE: [&str; 6] = ["discount", "values", "states", "actions", "observations", "start"];

/// How many tokens [`fits`] looks at.
const OPENING: usize = 2000;

/// Tells from its opening whether the text is in this format, or in its extension for POMDPs.
pub fn fits(text: &str) -> bool {
    let mut tokens = Tokens::new(text);
    let Some(mut keyword) = tokens.keyword().filter(|keyword| PREAMBLE.contains(&keyword.as_str())) else {
        return false;
    };
    // A table can have a title such as "Discount: 0.9". Its rows then have separators, or numbers out of place.
    let (mut statements, mut values, mut may_be_table) = (1, 0, false);
    for _ in 0..OPENING {
        if let Some(next) = tokens.keyword() {
            if matches!(next.as_str(), "t" | "r" | "o" | "observations") {
                return true;
            }
            (keyword, statements, values) = (next, statements + 1, 0);
        } else if let Some(word) = tokens.next() {
            let is_in_place = match keyword.as_str() {
                "states" | "actions" => values == 0 || !is_number(word),
                other => values == 0 || other.starts_with("start"),
            };
            may_be_table |= !is_in_place || word.contains([',', ';', '|', '[']);
            values += 1;
        } else {
            return statements > 2 && !may_be_table;
        }
    }
    !may_be_table
}

/// Gives the keys of a world.
pub fn read(text: &str) -> Result<Fields> {
    let (mut tokens, mut preamble) = (Tokens::new(text), Preamble::default());
    let model = read_model(&mut tokens, &mut preamble).map_err(|error| error.at_place(Place::Line(tokens.line)))?;
    let transitions = model.transitions(if preamble.are_costs { -1.0 } else { 1.0 })?;
    let mut world = indexed::world(&model.states.names, &model.actions.names, &transitions)?;
    if let Some(gamma) = preamble.gamma {
        world.insert("gamma", gamma);
    }
    world.insert("start", start::to_json(&model.start, &model.states.names));
    Ok(world)
}

fn read_model<'a>(tokens: &mut Tokens<'a>, preamble: &mut Preamble<'a>) -> Result<Model<'a>> {
    let mut model = None;
    while tokens.peek().is_some() {
        let Some(keyword) = tokens.keyword() else {
            let word = quoted(tokens.next().unwrap_or_default());
            fail!("{word} is not understood here. A statement begins with a keyword and a colon, as in \"T:\"");
        };
        let quantity = match keyword.as_str() {
            "t" => Quantity::Probability,
            "r" => Quantity::Reward,
            "o" | "observations" => {
                fail!(
                    "this file has observations, so it is a POMDP. Qboard reads only MDPs, where the agent sees the state"
                )
            }
            _ => {
                preamble.read_statement(&keyword, tokens, model.is_some())?;
                continue;
            }
        };
        let model = match &mut model {
            Some(model) => model,
            None => model.insert(preamble.begin_model()?),
        };
        model.read_statement(tokens, quantity)?;
    }
    model.map_or_else(|| preamble.begin_model(), Ok)
}

#[derive(Default)]
struct Preamble<'a> {
    gamma: Option<f64>,
    are_costs: bool,
    states: Option<Labels<'a>>,
    actions: Option<Labels<'a>>,
    start: Option<Sparse>,
    seen: Vec<&'static str>,
}

impl<'a> Preamble<'a> {
    fn read_statement(&mut self, keyword: &str, tokens: &mut Tokens<'a>, has_entries: bool) -> Result<()> {
        let Some(name) = PREAMBLE.into_iter().find(|&name| keyword.split(' ').next() == Some(name)) else {
            fail!(
                "{} is not a keyword. The keywords are discount, values, states, actions, start, T and R",
                quoted(keyword)
            );
        };
        if self.seen.contains(&name) {
            fail!("\"{name}\" is given for the second time. Keep only one of the two");
        }
        self.seen.push(name);
        match (name, &self.states) {
            ("discount", _) => {
                self.gamma = Some(indexed::fraction(tokens.required("discount factor")?, "discount factor")?);
            }
            ("values", _) => match tokens.value().map(str::to_ascii_lowercase).as_deref() {
                Some("reward" | "rewards") => {}
                Some("cost" | "costs") => self.are_costs = true,
                _ => fail!("\"values:\" must be followed by \"reward\" or \"cost\""),
            },
            ("states", _) => self.states = Some(Labels::read(tokens, "state")?),
            ("actions", _) => self.actions = Some(Labels::read(tokens, "action")?),
            (_, Some(states)) if !has_entries => self.start = Some(start::read(keyword, tokens, states)?),
            _ => fail!("\"start:\" must come after \"states:\", and before the first \"T:\" or \"R:\""),
        }
        Ok(())
    }

    fn begin_model(&mut self) -> Result<Model<'a>> {
        let (Some(states), Some(actions)) = (self.states.take(), self.actions.take()) else {
            fail!("the file must give \"states:\" and \"actions:\" before the first \"T:\" or \"R:\"");
        };
        // The format says that without a start, every state is equally likely.
        let start = self.start.take().unwrap_or_else(|| start::uniform(0..states.count()));
        Model::new(states, actions, start)
    }
}

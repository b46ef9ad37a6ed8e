//! The planner files of IIT Bombay's course CS747, which have one keyword on each line.

use qboard_engine::{Error, Names, Place, Result, fail, quoted};

use crate::indexed::{self, Transition};
use crate::{Fields, check_rows};

const KEYWORDS: [&str; 9] =
    ["numStates", "numActions", "start", "end", "transition", "mdptype", "episodic", "continuing", "discount"];

/// Tells from the first lines whether this is a planner file.
pub fn fits(text: &str) -> bool {
    let opening = lines(text).map_while(|(_, line)| {
        let mut words = line.split_whitespace();
        Some((keyword(words.next()?).ok()?, words.take(2).count()))
    });
    opening.take(KEYWORDS.len()).any(|line| matches!(line, ("numStates" | "numActions", 1)))
}

/// Gives the keys of a world.
pub fn read(text: &str) -> Result<Fields> {
    let mut planner = Planner::default();
    for (number, line) in lines(text) {
        planner.read_line(line).map_err(|error| error.at_place(Place::Line(number)))?;
    }
    let [states, actions] = [planner.states()?, planner.actions()?].map(Names::numbered);
    let mut world = indexed::world(&states, &actions, &planner.transitions)?;
    world.extend(planner.settings);
    Ok(world)
}

/// The lines that say something, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    (1..).zip(lines.map(|line| line.split('#').next().unwrap_or(line).trim())).filter(|(_, line)| !line.is_empty())
}

fn keyword(word: &str) -> Result<&'static str> {
    let word = if word.eq_ignore_ascii_case("transitions") { "transition" } else { word };
    match KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word)) {
        Some(keyword) => Ok(keyword),
        None => fail!("a line cannot begin with {}. It must begin with one of {}", quoted(word), KEYWORDS.join(", ")),
    }
}

#[derive(Default)]
struct Planner {
    states: Option<usize>,
    actions: Option<usize>,
    transitions: Vec<Transition>,
    /// The keys `gamma`, `start` and `terminal`.
    settings: Fields,
    /// The keywords so far that may appear only once.
    seen: Vec<&'static str>,
}

impl Planner {
    fn read_line(&mut self, line: &str) -> Result<()> {
        let mut words = line.split_whitespace();
        let keyword = keyword(words.next().unwrap_or_default())?;
        if self.seen.contains(&keyword) {
            fail!("\"{keyword}\" is given for the second time. Keep only one of the two lines");
        } else if keyword != "transition" {
            self.seen.push(keyword);
        }
        let words: Vec<&str> = words.take(crate::MAX_ROWS + 1).collect();
        check_rows(words.len())?;
        let is_type = |word: &str| matches!(self::keyword(word), Ok("episodic" | "continuing"));
        match (keyword, &words[..]) {
            ("transition", &[state, action, next, reward, probability]) => {
                check_rows(self.transitions.len() + 1)?;
                self.transitions.push(Transition {
                    state: indexed::index(state, "state", self.states()?)?,
                    action: indexed::index(action, "action", self.actions()?)?,
                    next: indexed::index(next, "state", self.states()?)?,
                    reward: indexed::number(reward, "reward")?,
                    probability: indexed::fraction(probability, "probability")?,
                });
            }
            ("transition", _) => fail!(
                "a transition needs 5 numbers (state, action, next state, reward and probability), but this one has {}",
                words.len()
            ),
            ("numStates", [count]) => self.states = Some(indexed::count(count, "state")?),
            ("numActions", [count]) => self.actions = Some(indexed::count(count, "action")?),
            ("discount", [gamma]) => self.settings.insert("gamma", indexed::fraction(gamma, "discount factor")?),
            ("start", [state]) => self.settings.insert("start", self.state_name(state)?),
            ("end", [] | ["-1"]) => self.settings.insert_text("terminal", "[]"),
            ("end", states) => {
                let states: Result<Vec<_>> = states.iter().map(|state| self.state_name(state)).collect();
                self.settings.insert("terminal", states?);
            }
            // The terminal states already say whether episodes end.
            ("mdptype", [word]) if is_type(word) => {}
            ("episodic" | "continuing", []) => {}
            ("mdptype", _) => fail!("\"mdptype\" must be followed by \"episodic\" or \"continuing\""),
            ("episodic" | "continuing", _) => fail!("\"{keyword}\" must be alone on its line"),
            _ => fail!("\"{keyword}\" must be followed by exactly one number"),
        }
        Ok(())
    }

    fn state_name(&self, word: &str) -> Result<String> {
        Ok(indexed::index(word, "state", self.states()?)?.to_string())
    }

    fn states(&self) -> Result<usize> {
        self.states.ok_or_else(|| Error::new("the file must first give the number of states, as in \"numStates 3\""))
    }

    fn actions(&self) -> Result<usize> {
        self.actions.ok_or_else(|| Error::new("the file must first give the number of actions, as in \"numActions 2\""))
    }
}

//! Models given as rows of (state, action, next state, probability, reward), by name and in any order.

use foldhash::HashMap;

use super::{Convention, Mdp, MdpBuilder, Outcome};
use crate::environment::{Ending, Transition};
use crate::rules::running_mean;
use crate::{Error, Names, Place, Result, fail};

/// Gathers rows. Names that are not fixed in advance are ordered by number if all are whole numbers, and otherwise
/// as they first appear, with states that have no rows last.
#[derive(Default)]
pub struct Transitions {
    pub states: Numbering,
    pub actions: Numbering,
    rows: Vec<Row>,
    faults: Vec<Error>,
}

#[derive(Clone, Copy, Default)]
struct Row {
    state: u32,
    action: u32,
    next: u32,
    /// It is NaN if the probability could not be read.
    probability: f64,
    reward: f64,
}

#[derive(Default)]
pub struct Numbering {
    names: Names,
    numbers: HashMap<Box<str>, u32>,
    is_fixed: bool,
}

impl Numbering {
    pub fn fixed(names: Names) -> Self {
        Self { numbers: names.iter().map(Box::from).zip(0..).collect(), names, is_fixed: true }
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Finds the number of a name. If the names are fixed, a position counted from 0 is accepted too.
    pub fn find(&self, what: &str, name: &str) -> Result<usize> {
        let position = || name.parse().ok().filter(|&index: &usize| self.is_fixed && index < self.names.len());
        let found = self.numbers.get(name).map(|&number| number as usize).or_else(position);
        found.ok_or_else(|| Error::unknown(what, name, &mut self.names.iter()))
    }

    #[inline]
    fn number(&mut self, what: &str, name: &str) -> Result<u32> {
        match self.numbers.get(name) {
            Some(&number) => Ok(number),
            None => self.number_of_new(what, name),
        }
    }

    fn number_of_new(&mut self, what: &str, name: &str) -> Result<u32> {
        if self.is_fixed {
            return self.find(what, name).map(|number| number as u32);
        } else if name.is_empty() {
            fail!("the {what} is missing");
        }
        self.numbers.insert(name.into(), self.names.len() as u32);
        self.names.push(name);
        Ok(self.names.len() as u32 - 1)
    }

    /// The names in their final order, and the new number of each. `leading` come before the rest.
    fn settle(&self, leading: &mut dyn Iterator<Item = u32>) -> (Names, Vec<u32>) {
        let all = 0..self.names.len() as u32;
        let as_numbers = self.names.iter().zip(all.clone()).map(|(name, old)| Some((name.parse::<i64>().ok()?, old)));
        let mut order: Vec<u32> = match as_numbers.collect::<Option<Vec<_>>>() {
            _ if self.is_fixed => all.collect(),
            Some(mut numbers) => {
                numbers.sort_unstable();
                numbers.into_iter().map(|(_, old)| old).collect()
            }
            None => leading.chain(all).collect(),
        };
        let (mut names, mut renumbered) = (Names::default(), vec![u32::MAX; self.names.len()]);
        for old in order.drain(..).map(|old| old as usize) {
            if renumbered[old] == u32::MAX {
                renumbered[old] = names.len() as u32;
                names.push(&self.names[old]);
            }
        }
        (names, renumbered)
    }
}

impl Transitions {
    /// Adds a row. A wrong one becomes a fault at `place`, and later rows are still checked.
    pub fn add(
        &mut self,
        [state, action, next]: [&str; 3],
        [probability, reward]: [Result<f64>; 2],
        place: &dyn Fn() -> Place,
    ) {
        if self.faults.len() > MdpBuilder::FAULTS_LISTED {
            return;
        }
        let (from, choice, to) = (
            self.states.number("state", state),
            self.actions.number("action", action),
            self.states.number("next state", next),
        );
        if let (&Ok(state), &Ok(action), &Ok(next), &Ok(probability), &Ok(reward)) =
            (&from, &choice, &to, &probability, &reward)
        {
            return self.add_numbered([state, action, next], probability, reward);
        }
        let names = [&from, &choice, &to].map(|number| number.as_ref().err().cloned());
        let numbers = [("probability", &probability), ("reward", &reward)]
            .map(|(what, number)| number.clone().err().map(|error| error.at(what)));
        for error in names.iter().chain(&numbers).flatten() {
            let has_names = from.is_ok() && choice.is_ok();
            let mut fault = error.clone();
            if has_names {
                fault = fault.at_place(Place::Choice { state: state.to_owned(), action: action.to_owned() });
            }
            self.faults.push(fault.at_place(place()));
            // Without its names, the rest of a row is more likely a stray line than a set of further faults.
            if !has_names {
                break;
            }
        }
        if let (Ok(state), Ok(action)) = (from, choice) {
            self.rows.push(Row {
                state,
                action,
                next: to.unwrap_or(state),
                probability: probability.unwrap_or(f64::NAN),
                reward: reward.unwrap_or(0.0),
            });
        }
    }

    /// Adds a row whose state, action and next state are numbers from [`Self::states`] and [`Self::actions`].
    #[inline]
    pub fn add_numbered(&mut self, [state, action, next]: [u32; 3], probability: f64, reward: f64) {
        self.rows.push(Row { state, action, next, probability, reward });
    }

    pub fn add_fault(&mut self, fault: Error) {
        if self.faults.len() <= MdpBuilder::FAULTS_LISTED {
            self.faults.push(fault);
        }
    }

    /// Builds the model, ignoring the rows of `terminals`. Both lists hold numbers from [`Self::states`], and each start has its weight.
    pub fn finish(mut self, terminals: &[usize], starts: &[(usize, f64)]) -> Result<Mdp> {
        let mut is_terminal = vec![false; self.states.names.len()];
        terminals.iter().for_each(|&state| is_terminal[state] = true);
        let (mut builder, state_numbers) = self.settle(&is_terminal);
        let mut rows = self.rows;
        if !rows.is_sorted_by_key(|row| (row.state, row.action)) {
            rows = sorted_by(&sorted_by(&rows, |row| row.action), |row| row.state);
        }
        builder.reserve(0, rows.len());
        starts.iter().for_each(|&(start, weight)| builder.add_weighted_start(state_numbers[start] as usize, weight));
        for group in rows.chunk_by(|a, b| (a.state, a.action) == (b.state, b.action)) {
            if group.iter().all(|row| !row.probability.is_nan()) {
                let outcome =
                    |row: &Row| Outcome { next: row.next as usize, probability: row.probability, reward: row.reward };
                builder.add_choice(group[0].state as usize, group[0].action as usize, &mut group.iter().map(outcome));
            }
        }
        builder.finish()
    }

    /// Takes the rows as things that happened, in this order, and ignores their probabilities. Gives the model in
    /// which each outcome is as likely as it was frequent, and the rows as its transitions. An episode is cut off
    /// where the next row starts somewhere else, and after the rows for which `is_last` holds.
    pub fn finish_as_log(mut self, is_last: &[bool]) -> Result<(Mdp, Vec<Transition>)> {
        let (mut builder, state_numbers) = self.settle(&vec![false; self.states.names.len()]);
        let sorted = sorted_by(&sorted_by(&sorted_by(&self.rows, |row| row.next), |row| row.action), |row| row.state);
        for group in sorted.chunk_by(|a, b| (a.state, a.action) == (b.state, b.action)) {
            let outcome = |same: &[Row]| {
                let add = |(mean, count), row: &Row| (running_mean(mean, row.reward, count, 1.0), count + 1.0);
                let (reward, count) = same.iter().fold((0.0, 0.0), add);
                Outcome { next: same[0].next as usize, probability: count / group.len() as f64, reward }
            };
            let outcomes = group.chunk_by(|a, b| a.next == b.next).map(outcome);
            builder.add_choice(group[0].state as usize, group[0].action as usize, &mut { outcomes });
        }
        let goes_on = |index: usize| {
            let following = self.rows.get(index + 1);
            following.is_some_and(|row| row.state == self.rows[index].next) && is_last.get(index) != Some(&true)
        };
        let mut is_start = vec![false; state_numbers.len()];
        for (index, row) in self.rows.iter().enumerate() {
            if (index == 0 || !goes_on(index - 1)) && !std::mem::replace(&mut is_start[row.state as usize], true) {
                builder.add_start(row.state as usize);
            }
        }
        let mdp = builder.finish()?;
        let transition = |(index, row): (usize, &Row)| {
            let (state, next, space) = (row.state as usize, row.next as usize, mdp.space());
            let choices = space.choices(state);
            let choice = choices.start + space.choice_action[choices].partition_point(|&action| action < row.action);
            let ending = match space.is_terminal(next) {
                true => Some(Ending::Terminated { payout: 0.0 }),
                false => (!goes_on(index)).then_some(Ending::Truncated),
            };
            Transition { state, choice, reward: row.reward, next, ending }
        };
        let transitions = self.rows.iter().enumerate().map(transition).collect();
        Ok((mdp, transitions))
    }

    /// Puts the names in their final order and drops the rows of terminal states. Gives a builder that has the names
    /// and the faults, and each state's new number.
    fn settle(&mut self, is_terminal: &[bool]) -> (MdpBuilder, Vec<u32>) {
        let (states, state_numbers) = self.states.settle(&mut self.rows.iter().map(|row| row.state));
        let (actions, action_numbers) = self.actions.settle(&mut std::iter::empty());
        // If reading stopped early, the sums of what was read mean nothing.
        let is_whole = self.faults.len() <= MdpBuilder::FAULTS_LISTED;
        self.rows.retain(|row| is_whole && !is_terminal[row.state as usize]);
        for row in &mut self.rows {
            (row.state, row.next) = (state_numbers[row.state as usize], state_numbers[row.next as usize]);
            row.action = action_numbers[row.action as usize];
        }
        let mut builder = MdpBuilder::new(states, actions, Convention::Arrival);
        self.faults.drain(..).for_each(|fault| builder.add_fault(fault));
        (builder, state_numbers)
    }
}

/// A stable counting sort.
fn sorted_by(rows: &[Row], key: fn(&Row) -> u32) -> Vec<Row> {
    let keys = rows.iter().map(key).max().unwrap_or(0) as usize + 1;
    let mut places = vec![0; keys + 1];
    rows.iter().for_each(|row| places[key(row) as usize + 1] += 1);
    (1..keys).for_each(|key| places[key] += places[key - 1]);
    let mut sorted = vec![Row::default(); rows.len()];
    for row in rows {
        sorted[places[key(row) as usize]] = *row;
        places[key(row) as usize] += 1;
    }
    sorted
}

impl Mdp {
    /// Builds a model from rows of (state, action, next state, probability, reward). See [`Transitions`] for the order of
    /// states and actions.
    pub fn from_transitions<'a>(rows: impl IntoIterator<Item = (&'a str, &'a str, &'a str, f64, f64)>) -> Result<Self> {
        let mut transitions = Transitions::default();
        for (index, (state, action, next, probability, reward)) in rows.into_iter().enumerate() {
            let probability =
                if probability.is_nan() { Err(Error::new("NaN is not a number")) } else { Ok(probability) };
            transitions.add([state, action, next], [probability, Ok(reward)], &|| Place::Row(index + 1));
        }
        transitions.finish(&[], &[])
    }
}

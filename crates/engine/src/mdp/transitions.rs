//! Models given as rows of (state, action, next state, probability, reward), by name and in any order.

use super::{Convention, Mdp, MdpBuilder, Numbering, Outcome};
use crate::environment::{Ending, Transition};
use crate::rules::running_mean;
use crate::{Error, Place, Result};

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
        let mut is_terminal = vec![false; self.states.names().len()];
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
        let (mut builder, state_numbers) = self.settle(&vec![false; self.states.names().len()]);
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

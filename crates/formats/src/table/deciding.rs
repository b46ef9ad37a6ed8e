//! Deciding what each column is. What is not certain is asked, and never dropped.

use qboard_engine::{Error, Result, fail, quoted};

use super::Role::{self, Action, Done, Episode, Next, Probability, Q, Reward, State, Truncated};
use super::columns::plain;
use super::evidence::{is_number, read_probability};
use super::{Assignment, Choice, Columns, Kind, Table};

impl Table<'_> {
    /// Decides what the columns are. Without a `kind`, it is found too.
    pub fn assign(&self, kind: Option<Kind>, given: &Columns) -> Result<Assignment> {
        let mut found =
            Assignment { kind: Kind::Model, columns: Default::default(), doubted: Vec::new(), doubts: Vec::new() };
        self.assign_given(&mut found, given).map_err(|error| error.at("columns"))?;
        let is_open = |role: Role| given.get(role).is_none_or(|choice| *choice == Choice::Ask);
        if self.headings.is_empty() {
            self.assign_by_position(&mut found, kind, given);
        } else {
            self.assign_by_headings(&mut found, &is_open);
        }
        let is_q_table = found.column(Q).is_some() && found.column(Next).is_none();
        if kind.map_or(!is_q_table, |kind| kind != Kind::QTable) {
            self.guess_the_rest(&mut found, given);
        }
        found.kind = kind.unwrap_or(match found.column(Probability) {
            _ if is_q_table => Kind::QTable,
            None if given.get(Probability) == Some(&Choice::Absent) => Kind::Log,
            None if given.get(Probability).is_none() && found.column(Next).is_some() => Kind::Log,
            _ => Kind::Model,
        });
        self.doubt_what_is_left(&mut found, given);
        Ok(found)
    }

    fn assign_given(&self, found: &mut Assignment, given: &Columns) -> Result<()> {
        for role in Role::ALL {
            let column = match given.get(role) {
                Some(&Choice::Position(column)) if column < self.width => column,
                Some(Choice::Position(column)) => fail!("{}: there is no column {}", role.key(), column + 1),
                Some(Choice::Heading(heading)) => self.column_called(heading).map_err(|error| error.at(role.key()))?,
                _ => continue,
            };
            if let Some(other) = found.role(column) {
                fail!("\"{}\" and \"{}\" cannot be the same column", other.key(), role.key());
            }
            found.set(column, Some(role));
        }
        Ok(())
    }

    fn column_called(&self, heading: &str) -> Result<usize> {
        let mut headings = self.headings.iter().map(String::as_str);
        let exact = headings.clone().position(|known| known == heading);
        let found = exact.or_else(|| {
            headings.clone().position(|known| known.trim().to_lowercase() == heading.trim().to_lowercase())
        });
        found.ok_or_else(|| Error::unknown("heading", heading, &mut headings))
    }

    fn assign_by_headings(&self, found: &mut Assignment, is_open: &dyn Fn(Role) -> bool) {
        let free = |found: &Assignment| -> Vec<String> {
            let heading =
                |column| if found.role(column).is_none() { plain(self.heading(column)) } else { String::new() };
            (0..self.width).map(heading).collect()
        };
        for role in Role::ALL.into_iter().filter(|&role| is_open(role)) {
            found.columns[role as usize] = role.find_in(&free(found));
        }
        // T is the transition model in Berkeley's course, and the time in a log.
        if is_open(Probability) && found.column(Probability).is_none() && found.column(Episode).is_none() {
            let t = free(found).iter().position(|heading| heading == "t");
            found.columns[Probability as usize] = t.filter(|&column| self.holds_probabilities(column));
        }
    }

    fn assign_by_position(&self, found: &mut Assignment, kind: Option<Kind>, given: &Columns) {
        let (first, last) = (usize::from(self.has_index), self.width.saturating_sub(1));
        // A model's rewards can be 0 and 1 too, but then its fourth column holds probabilities.
        let is_word = !self.cells(last).any(is_number);
        let lacks_probabilities =
            self.cells(first + 3).any(|cell| read_probability(cell).is_ok_and(|number| number > 1.0));
        let ends_with_flag = self.holds_flags(last) && (is_word || lacks_probabilities || kind == Some(Kind::Log));
        let order: &[Role] = match (kind, self.width - first) {
            _ if found.columns.iter().flatten().count() > 1 => return,
            (None, 4) | (Some(Kind::Log), 4) => Kind::Log.usual_order(),
            (None, 5) | (Some(Kind::Log), 5) if ends_with_flag => &[State, Action, Reward, Next, Done],
            (None, 5) => Kind::Model.usual_order(),
            (Some(kind), width) if width == kind.usual_order().len() => kind.usual_order(),
            _ => return,
        };
        for (&role, column) in order.iter().zip(first..) {
            if given.get(role).is_none_or(|choice| *choice == Choice::Ask) && found.role(column).is_none() {
                found.set(column, Some(role));
            }
        }
        let doubt = if !given.is_empty() {
            return;
        } else if kind.is_none() && self.might_be_maze() {
            "This could be a table without headings, or a maze in which 1 is a wall. Write a maze with . and #."
        } else if kind.is_none() && order.len() == 4 && self.holds_probabilities(first + 2) && self.holds_numbers(last)
        {
            "This table has no headings. It could be a log, or a reward process with probabilities in its third column."
        } else if kind.is_none() && order.contains(&Done) && !is_word {
            "This table has no headings, and its fourth column does not hold probabilities. It could be a log."
        } else if order.len() < 5
            && self.sample.first().is_some_and(|row| row.iter().zip(0..).all(|(cell, n)| *cell == n.to_string()))
        {
            "The first line could be a row, or the numbers of the columns."
        } else {
            return;
        };
        found.doubts.push(doubt.into());
        found.doubted.extend(order);
    }

    /// Offers each role that has no column the first free column that suits it. Every such guess is a doubt.
    fn guess_the_rest(&self, found: &mut Assignment, given: &Columns) {
        for role in [State, Action, Next, Probability, Reward, Done] {
            if found.column(role).is_some() || given.get(role).is_some_and(|choice| *choice != Choice::Ask) {
                continue;
            }
            let free: Vec<usize> = (0..self.width)
                .filter(|&column| found.role(column).is_none() && !self.is_bookkeeping(column))
                .collect();
            let is_state = |column| found.column(State).is_some_and(|state| self.share_names(column, state));
            let rows = [State, Action, Next].map(|role| found.column(role));
            let spare_numbers = free.iter().filter(|&&column| self.holds_numbers(column)).count();
            // Each role that is still to come and cannot be left out needs a column too.
            let needed = [Next, Reward].iter().filter(|&&role| found.column(role).is_none()).count();
            let suits = |&column: &usize| match role {
                State => true,
                Action if self.holds_numbers(column) => {
                    let is_spare = free.len() > needed + 1 || free.len() > needed && !self.holds_probabilities(column);
                    is_spare && column == free[0]
                }
                Action => free.len() > needed && !is_state(column),
                Next => is_state(column) || !self.holds_numbers(column) || spare_numbers > 2,
                Probability => (needed == 0 || spare_numbers > 1) && self.might_be_probability(column, rows),
                Reward => self.holds_numbers(column),
                _ => self.might_be_ending(column),
            };
            if let Some(column) = free.iter().copied().find(suits) {
                found.set(column, Some(role));
                found.doubted.push(role);
            }
        }
    }

    fn doubt_what_is_left(&self, found: &mut Assignment, given: &Columns) {
        let is_explained = !found.doubts.is_empty();
        if let (Some(done), None, None) = (found.column(Done), given.get(Done), found.column(Truncated)) {
            let is_second = |&column: &usize| found.role(column).is_none() && self.marks_other_endings(column, done);
            if let Some(column) = (0..self.width).find(is_second) {
                found.doubts.push(format!("{} marks endings too.", self.describe(column)));
                found.doubted.push(Done);
            }
        }
        for role in Role::ALL {
            let is_usable = found.kind.roles().contains(&role);
            let is_guess = found.doubted.contains(&role) && !is_explained || given.get(role) == Some(&Choice::Ask);
            let is_needed = role != Action && found.kind.usual_order().contains(&role)
                || role == Action && found.kind == Kind::QTable;
            let doubt = match found.column(role).map(|column| self.describe(column)) {
                Some(column) if role == Probability && found.kind == Kind::Log => {
                    format!("{column} might be the probability, and then this is a model and not a log.")
                }
                Some(column) if is_guess && is_usable => format!("{column} might be the {}.", role.name()),
                None if is_needed && given.get(role).is_some() => {
                    format!("Choose the column that holds the {}.", role.name())
                }
                None if is_needed => format!("No column is called \"{}\", or looks like it.", role.name()),
                _ => {
                    found.columns[role as usize].take_if(|_| !is_usable);
                    continue;
                }
            };
            found.doubts.push(doubt);
            if !found.doubted.contains(&role) {
                found.doubted.push(role);
            }
        }
    }

    /// How to begin a sentence about a column.
    fn describe(&self, column: usize) -> String {
        match self.heading(column) {
            "" => format!("Column {}", column + 1),
            heading => format!("The column {}", quoted(heading)),
        }
    }
}

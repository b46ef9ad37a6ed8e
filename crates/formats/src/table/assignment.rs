//! What the columns of a table were taken for, and the doubts about that.

use qboard_engine::{Result, fail};

use super::Role::{self, Action, Done, Episode, Next, Probability, Q, Reward, State, Truncated};
use super::{Choice, Columns};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Model,
    Log,
    QTable,
}

/// What each column of a table was taken for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub kind: Kind,
    pub(super) columns: [Option<usize>; Role::ALL.len()],
    /// The roles whose column is only a guess, or is missing.
    pub doubted: Vec<Role>,
    /// Why, in sentences. The table cannot be read while there is one.
    pub doubts: Vec<String>,
}

impl Kind {
    /// The roles that its columns can have.
    pub fn roles(self) -> &'static [Role] {
        match self {
            Self::Model => &[State, Action, Next, Probability, Reward, Done],
            Self::Log => &[State, Action, Next, Reward, Done, Truncated, Episode],
            Self::QTable => &[State, Action, Q],
        }
    }

    /// The order of its columns, in a table without headings.
    pub(super) fn usual_order(self) -> &'static [Role] {
        match self {
            Self::Model => &[State, Action, Next, Probability, Reward],
            Self::Log => &[State, Action, Reward, Next],
            Self::QTable => &[State, Action, Q],
        }
    }
}

impl Assignment {
    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns[role as usize]
    }

    pub fn role(&self, column: usize) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.column(role) == Some(column))
    }

    /// Whether every role that is in doubt at least has a column, so that the guesses can be accepted.
    pub fn is_complete(&self) -> bool {
        self.doubted.iter().all(|&role| self.column(role).is_some())
    }

    /// Gives a column this role, or none. Any other column that had the role loses it.
    pub fn set(&mut self, column: usize, role: Option<Role>) {
        self.columns.iter_mut().filter(|held| **held == Some(column)).for_each(|held| *held = None);
        if let Some(role) = role {
            self.columns[role as usize] = Some(column);
        }
    }

    /// The key `columns` that says all of this, so that nothing is left to guess.
    pub fn to_columns(&self, headings: &[String]) -> Columns {
        self.columns_for(self.kind.roles().iter().chain((self.kind == Kind::Log).then_some(&Probability)), headings)
    }

    fn columns_for<'a>(&self, roles: impl Iterator<Item = &'a Role>, headings: &[String]) -> Columns {
        let mut columns = Columns::default();
        for &role in roles {
            columns.set(role, self.column(role).map_or(Choice::Absent, |column| Choice::of_column(column, headings)));
        }
        columns
    }

    /// Refuses an assignment with doubts, and names the key that settles them.
    pub(super) fn check(&self, headings: &[String]) -> Result<()> {
        if self.doubts.is_empty() {
            return Ok(());
        }
        let mut guess = self.columns_for(self.doubted.iter(), headings);
        for &role in self.doubted.iter().filter(|&&role| self.column(role).is_none()) {
            guess.set(role, Choice::Heading("…".into()));
        }
        let guess = guess.to_json();
        fail!(
            "{} Say what the columns are beside the table, as in \"columns\": {guess}. Each is a heading, a position from 1, or null if there is no such column",
            self.doubts.join(" ")
        )
    }
}

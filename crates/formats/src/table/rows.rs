//! Reading every row of a table, once it is known what its columns are.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::HashMap;

use memchr::{memchr, memchr_iter};
use qboard_engine::{Error, Place, Result, fail, quoted};

use super::evidence::{flag, read_probability, whole_number};
use super::{Assignment, COLUMNS, Kind, Record, RecordVisitor, Role, Syntax, Table};
use crate::numbers::{self, Mark};
use crate::{check_rows, write};

/// Where a transition that ends the episode leads, whatever state it names.
pub const END: &str = "(end)";

pub struct Row<'a> {
    /// The state, the action and the next state.
    pub names: [Cow<'a, str>; 3],
    /// The probability, and the reward or Q value, each as typed and as read.
    pub numbers: [(&'a str, Result<f64>); 2],
    pub episode: &'a str,
    pub is_truncated: bool,
    pub place: &'a dyn Fn() -> Place,
}

impl Table<'_> {
    /// Calls `visit` for each row, or with the fault that keeps a record from being one.
    pub fn each_row(&self, columns: &Assignment, visit: &mut dyn FnMut(Result<Row>) -> Result<()>) -> Result<()> {
        columns.check(&self.headings)?;
        if !self.is_json() {
            check_rows(memchr_iter(b'\n', self.text.as_bytes()).count().saturating_sub(100))?;
        }
        let amount = if columns.kind == Kind::QTable { Role::Q } else { Role::Reward };
        let reader = RowReader {
            table: self,
            columns,
            amount,
            is_float: self.float_columns(columns),
            in_percent: self.is_in_percent(columns),
            mark: &LazyCell::new(|| self.decimal_mark([Role::Probability, amount].map(|role| columns.column(role)))),
        };
        let mut count = 0;
        self.each_data_record(&mut |record| {
            count += 1;
            check_rows(count)?;
            let row = reader.read(&record).map_err(|fault| fault.at_place((record.place)()));
            visit(row).map(|()| true)
        })
    }

    fn is_in_percent(&self, columns: &Assignment) -> bool {
        columns.column(Role::Probability).is_some_and(|column| self.heading(column).contains('%'))
    }

    /// The probability that an expression in that column stands for. Under a heading with %, it is a percentage.
    pub fn as_probability<'a>(&self, columns: &Assignment, typed: &'a str) -> Cow<'a, str> {
        let is_percentage = self.is_in_percent(columns) && !typed.is_empty() && !typed.contains('%');
        if is_percentage { format!("({}) / 100", typed.trim_start_matches(['\'', '='])).into() } else { typed.into() }
    }

    /// The point, in a syntax in which it cannot mark thousands.
    pub(crate) fn evident_point(&self) -> Mark {
        (self.is_json() || self.syntax == Syntax::Delimited(b',')).then_some('.')
    }

    /// Visits the records that are rows. The cells of a JSON object come in the order of the headings.
    pub(super) fn each_data_record(&self, visit: &mut RecordVisitor) -> Result<()> {
        let mut above = self.records_above;
        self.syntax.each_record(&self.text, &mut |record| {
            if above > 0 {
                above -= 1;
                return Ok(true);
            } else if !self.is_json() && (self.is_comment(record.cells) || self.repeats_headings(record.cells)) {
                return Ok(true);
            } else if record.keys.is_empty() || record.keys == self.headings {
                return visit(record);
            }
            let mut cells = vec![""; self.width];
            for (&key, &cell) in record.keys.iter().zip(record.cells) {
                let Some(column) = self.headings.iter().position(|heading| heading == key) else {
                    let fault = Error::new(format!(
                        "the key {} is in none of the first rows; put it in every row",
                        quoted(key)
                    ));
                    return Err(fault.at_place((record.place)()));
                };
                cells[column] = cell;
            }
            visit(Record { cells: &cells, ..record })
        })
    }

    /// Tables that were joined end to end have their headings again.
    fn repeats_headings(&self, cells: &[&str]) -> bool {
        let mut pairs = cells.iter().rev().zip(self.headings.iter().rev());
        cells.len() >= 3 && !self.headings.is_empty() && pairs.all(|(cell, heading)| cell.eq_ignore_ascii_case(heading))
    }

    /// For the state, the action and the next state, whether whole numbers have been written as decimals, as pandas and
    /// NumPy do. That is so only if all the names are whole numbers, and none that has rows is written in two ways.
    fn float_columns(&self, columns: &Assignment) -> [bool; 3] {
        let names = |role| {
            let cells = columns.column(role).into_iter().flat_map(|column| self.cells(column));
            cells.filter(|cell| !["NA", "nan", "NaN"].contains(cell))
        };
        let number = |name: &str| name.parse().ok().or_else(|| whole_number(name));
        let are_floats = |own: Role, other: Role| {
            let (all, mut spellings) = (names(own).chain(names(other)), HashMap::new());
            let decimals = all.clone().filter(|name| whole_number(name).is_some()).count();
            // In JSON, names that are all written as 3.0 were meant so.
            (decimals > 0 && !(self.is_json() && decimals == all.clone().count()))
                && all.clone().all(|name| number(name).is_some())
                && names(own).all(|name| *spellings.entry(number(name)).or_insert(name) == name)
        };
        let states = are_floats(Role::State, Role::Next);
        [states, are_floats(Role::Action, Role::Action), states]
    }

    /// The decimal mark that the numbers in these `columns` show, if they agree.
    fn decimal_mark(&self, columns: [Option<usize>; 2]) -> Mark {
        let mut seen = [false; 2];
        // Between commas, only a quoted number can have a decimal comma.
        let is_between_commas = self.syntax == Syntax::Delimited(b',');
        if !is_between_commas || memchr(b'"', self.text.as_bytes()).is_some() {
            let looked = self.each_data_record(&mut |record| {
                let marks = columns.iter().filter_map(|&column| numbers::evident_mark(record.cells.get(column?)?));
                marks.for_each(|mark| seen[usize::from(mark == ',')] = true);
                Ok(true)
            });
            looked.ok()?;
        }
        match seen {
            [true, false] => Some('.'),
            [false, true] => Some(','),
            [false, false] if is_between_commas => Some('.'),
            _ => None,
        }
    }
}

struct RowReader<'a, F> {
    table: &'a Table<'a>,
    columns: &'a Assignment,
    /// The reward, or Q.
    amount: Role,
    is_float: [bool; 3],
    in_percent: bool,
    /// Finding it takes a pass over the table, so that waits for a number such as 1.500.
    mark: &'a LazyCell<Mark, F>,
}

impl<F: FnOnce() -> Mark> RowReader<'_, F> {
    #[inline]
    fn read<'a>(&self, record: &Record<'a>) -> Result<Row<'a>> {
        let (table, cells) = (self.table, record.cells);
        // A JSON list holds a model's five columns in their usual order, even among objects.
        let is_plain_list =
            table.is_json() && record.keys.is_empty() && table.records_above == 0 && !table.headings.is_empty();
        self.check_length(record, is_plain_list)?;
        let cell = |role: Role| match is_plain_list {
            true => cells.get(role as usize).copied(),
            false => self.columns.column(role).map(|column| cells.get(column).copied().unwrap_or_default()),
        };
        let is_set = |role| match cell(role) {
            Some(text) => flag(text).ok_or_else(|| Error::new(format!("{} is neither true nor false", quoted(text)))),
            None => Ok(false),
        };
        let state = self.name(0, cell(Role::State).unwrap_or_default());
        let action = cell(Role::Action).map_or(crate::ONLY_ACTION.into(), |action| self.name(1, action));
        let next = match cell(Role::Next).unwrap_or_default() {
            _ if is_set(Role::Done)? => END.into(),
            // A log often leaves out where an episode's last move led.
            "" if self.columns.kind == Kind::Log => END.into(),
            next => self.name(2, next),
        };
        let amount = cell(self.amount).unwrap_or_default();
        Ok(Row {
            names: [state, action, next],
            numbers: [
                cell(Role::Probability).map_or(("1", Ok(1.0)), |typed| (typed, self.probability(typed))),
                (amount, self.amount(amount)),
            ],
            episode: cell(Role::Episode).unwrap_or_default(),
            is_truncated: is_set(Role::Truncated)?,
            place: record.place,
        })
    }

    fn check_length(&self, record: &Record, is_plain_list: bool) -> Result<()> {
        let (table, count) = (self.table, record.cells.len());
        let width = if is_plain_list { COLUMNS.len() } else { table.width };
        if table.is_json() && count != width && width == COLUMNS.len() && self.columns.kind == Kind::Model {
            fail!("expected [{}], found a list of {count}", COLUMNS.join(", "));
        } else if count > width || table.is_json() && count < width {
            let between_commas = table.syntax == Syntax::Delimited(b',');
            let hint = if between_commas { "; a decimal comma needs quotation marks here" } else { "" };
            fail!("there are {count} cells, but the table has {width} columns{hint}");
        }
        Ok(())
    }

    /// Undoes what is done to names on the way: pandas turns 3 into 3.0, and we put an apostrophe before a formula.
    #[inline]
    fn name<'a>(&self, index: usize, cell: &'a str) -> Cow<'a, str> {
        match cell.strip_prefix('\'') {
            Some(rest) if !self.table.is_json() && write::needs_guard(rest) => rest.into(),
            _ if self.is_float[index] => whole_number(cell).map_or(cell.into(), |number| number.to_string().into()),
            _ => cell.into(),
        }
    }

    #[inline]
    fn probability(&self, typed: &str) -> Result<f64> {
        let number = numbers::plain(typed).map_or_else(|| read_probability(typed), Ok)?;
        Ok(if self.in_percent && !typed.contains('%') { number / 100.0 } else { number })
    }

    #[inline]
    fn amount(&self, typed: &str) -> Result<f64> {
        let may_be_thousands = !self.table.is_json() && matches!(typed.as_bytes(), [.., b'.', _, _, _]);
        match numbers::plain(typed) {
            Some(number) if !may_be_thousands => Ok(number),
            _ if self.table.is_json() => numbers::read(typed, typed.contains('.').then_some('.')),
            _ => numbers::read(typed, **self.mark),
        }
    }
}

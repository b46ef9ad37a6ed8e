//! The readers of other programs' formats, tested on files that those programs wrote.

mod bytes;
mod cassandra;
mod cs747;
mod fuzz;
mod printed;
mod support;

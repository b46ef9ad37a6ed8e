mod all;
mod process_ab;
mod support;

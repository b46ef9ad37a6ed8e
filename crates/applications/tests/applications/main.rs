mod all;
mod fair_arena;
mod support;

mod all;
mod support;

mod all;
mod inverse;
mod support;

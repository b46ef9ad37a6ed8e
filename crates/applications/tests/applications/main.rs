mod all;
mod crawler;
mod support;

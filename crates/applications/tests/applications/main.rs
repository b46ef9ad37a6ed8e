mod all;
mod recommender;
mod support;

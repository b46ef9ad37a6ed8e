mod applications;
mod legibility;
mod support;

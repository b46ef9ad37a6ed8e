mod applications;
mod figures;
mod legibility;
mod plots;
mod reading;
mod support;

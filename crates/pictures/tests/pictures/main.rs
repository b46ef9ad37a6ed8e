mod applications;
mod figures;
mod legibility;
mod reading;
mod support;

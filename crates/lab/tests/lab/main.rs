mod explanations;
mod golden;
mod playback;
mod scenarios;
mod support;
mod syllabus;

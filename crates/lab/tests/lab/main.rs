mod explanations;
mod golden;
mod manual;
mod playback;
mod scenarios;
mod support;
mod syllabus;

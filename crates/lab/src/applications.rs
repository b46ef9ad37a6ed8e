//! Worlds with rules and pictures of their own. They are in another crate, so that a program can do without them.

use std::sync::OnceLock;

use qboard_engine::Result;
use qboard_engine::catalogue::{ALGORITHMS, Algorithm, WORLDS};
use qboard_engine::expr::Part;
use qboard_engine::worlds::BuiltIn;
use qboard_scene::{Point, Scene, Stage};
use serde::{Deserialize, Serialize};

use crate::explanation::Link;
use crate::simulation::{Family, Launcher};
use crate::study::Variant;

/// Those of the add-on, so that a program without it can say what is missing.
pub const NAMES: [&str; 5] = ["recommender", "process-ab", "fair-arena", "crawler", "inverse"];

static INSTALLED: OnceLock<&[Application]> = OnceLock::new();

/// Its picture travels as bytes, which only its own functions read.
pub struct Application {
    pub world: BuiltIn,
    pub algorithms: &'static [Algorithm],
    pub family: Family,
    /// The name, tab and caption of each table that its frames have.
    pub listings: &'static [[&'static str; 3]],
    pub launch: fn(&Variant) -> Result<Launcher>,
    pub draw: fn(&[u8], Option<&[u8]>, Glance) -> Scene,
    pub part_at: fn(&[u8], Stage, Point) -> Option<Part>,
    pub furniture: fn(&[u8]) -> Furniture,
}

/// How a picture is to be drawn.
#[derive(Clone, Copy)]
pub struct Glance<'a> {
    pub stage: Stage,
    /// From 0 to 1 over the transition from the step before.
    pub time: f64,
    /// The term that the reader points at.
    pub lit: Option<&'a Link>,
}

/// What stands around the picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Furniture {
    /// One line under it.
    pub caption: String,
    /// Its numbers for screen readers, each row under a name.
    pub facts: Vec<(String, Vec<String>)>,
    pub buttons: Vec<Button>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub label: String,
    /// JSON, as for a stop.
    pub changes: String,
    /// For a switch, whether it is on.
    pub is_pressed: Option<bool>,
    /// A key, such as "ArrowUp", that presses it while the picture has the focus.
    pub key: String,
}

pub fn install(applications: &'static [Application]) {
    INSTALLED.get_or_init(|| applications);
}

fn installed() -> &'static [Application] {
    INSTALLED.get().copied().unwrap_or_default()
}

/// # Panics
/// If it is not installed.
pub fn named(name: &str) -> &'static Application {
    installed().iter().find(|known| known.world.about.name == name).expect("only an installed application has runs")
}

/// The catalogue's, and those installed.
pub fn worlds() -> Vec<&'static BuiltIn> {
    let mut worlds = Vec::from_iter(WORLDS);
    installed().iter().for_each(|known| worlds.push(&known.world));
    worlds
}

pub fn algorithms() -> Vec<&'static Algorithm> {
    let mut algorithms = Vec::from_iter(ALGORITHMS);
    installed().iter().for_each(|known| algorithms.extend(known.algorithms));
    algorithms
}

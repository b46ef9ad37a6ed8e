//! What an application has to say of itself. Playback, experiments, settings, links and figures follow from it.

use qboard_engine::Result;
use qboard_engine::catalogue::{Algorithm, Start};
use qboard_engine::expr::Part;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::parameter::{About, Parameter, Settings};
use qboard_engine::random::RunSeed;
use qboard_engine::update::{Listener, Update};
use qboard_lab::applications::{Furniture, Glance};
use qboard_lab::frame::{Listing, Tables};
use qboard_lab::simulation::CurveKind;
use qboard_scene::{Point, Scene, Stage};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// One run. It is cloned for each checkpoint, and for each frame to see what the next step will do.
pub trait Model: Clone + 'static {
    /// The world, with the settings that go inside `world`.
    const ABOUT: About;
    /// Made by [`method`]; the first is the default. Their settings are top-level keys.
    const METHODS: &[Algorithm];
    /// Top-level keys in JSON, such as `steps` and `runs`.
    const DEFAULTS: &str;
    /// `STEPS` under a label that suits, `RUNS`, `SEED`, and any other setting that all methods have.
    const RUN: &[Parameter];
    /// What one step is, such as "case".
    const STEP: &str;
    /// Where a board opens, and the steps a second at which it plays.
    const OPENING: u64;
    const SPEED: f64;
    /// The most telling first.
    const CURVES: &[CurveKind];
    /// The most points that a curve gets.
    const POINTS: u64 = 500;
    /// The name, tab and caption of each of [`Story::listings`].
    const LISTINGS: &[[&str; 3]] = &[];
    /// Roughly the arithmetic operations of a step, its share of measuring included; and the bytes of a clone.
    const EFFORT: usize;
    const BYTES: usize;

    /// All that [`Self::draw`] needs.
    type Picture: Serialize + DeserializeOwned;

    /// The parts that terms can point at, and the shape of [`Self::tables`]. It also checks the world's settings.
    fn space(world: &Settings) -> Result<ActionSpace>;

    /// Does the work that all runs share, and gives what starts one.
    fn prepare(brief: &Brief) -> Result<impl Fn(RunSeed) -> Self + 'static>;

    fn step(&mut self, listener: &mut impl Listener);

    /// One number for each curve. It must not change what later steps do.
    fn measure(&mut self) -> Vec<f64>;

    fn tables(&self) -> Tables;

    /// The run as it stands, and its next step, which leads to `after` and reports `update`.
    fn tell(&self, after: &Self, update: &Update) -> Story<Self::Picture>;

    /// `previous` is the picture of exactly one step before, while there is a transition from it.
    fn draw(picture: &Self::Picture, previous: Option<&Self::Picture>, glance: Glance) -> Scene;

    /// What is under the pointer, so that the terms which come from there light up.
    fn part_at(picture: &Self::Picture, stage: Stage, point: Point) -> Option<Part>;
}

pub struct Brief<'a> {
    /// The name of one of [`Model::METHODS`].
    pub method: &'static str,
    pub world: &'a Settings,
    /// The method's and the run's.
    pub settings: &'a Settings,
}

pub struct Story<Picture> {
    /// Such as "Case 12: version B".
    pub heading: String,
    /// What the update's result compares with.
    pub aside: String,
    /// Of the estimates in equations.
    pub decimals: usize,
    /// A curve's name, and the level at which an optimal agent would keep it.
    pub ideal: Option<(&'static str, f64)>,
    pub listings: Vec<Listing>,
    pub furniture: Furniture,
    pub picture: Picture,
}

pub const fn method(
    world: About,
    name: &'static str,
    title: &'static str,
    parameters: &'static [Parameter],
) -> Algorithm {
    Algorithm { about: About { name, title, parameters }, start: Start::Application(world.name) }
}

//! Many runs, cut into blocks that any worker may take and that are merged in a fixed order.

use std::collections::VecDeque;
use std::rc::Rc;

use qboard_engine::mdp::ActionSpace;
use qboard_engine::{Pace, Result, bulk, fail};
use qboard_formats::check::Remark;
use serde::{Deserialize, Serialize};

use crate::catalogue::Position;
use crate::frame::Tables;
use crate::outline::Outline;
use crate::scenario::Scenario;
use crate::simulation::{Launcher, Simulation, prepare};
use crate::study::Study;
use crate::variant::{Averaging, Variant};
use qboard_engine::statistics::{Curve, Tally, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockId {
    pub variant: usize,
    pub index: u64,
}

/// The results of some consecutive runs of one variant.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    tally: Tally,
    /// In a parameter study, the tally of each run's summary of each curve.
    summary: Tally,
    warnings: Vec<String>,
    /// For a bandit, each run's total reward and then its final regret.
    #[serde(with = "bulk")]
    scores: Vec<f64>,
    steps: u64,
    /// The final tables of run 0, if that is in this block.
    first_run: Option<Rc<Tables>>,
    start_value: Option<f64>,
}

/// The outcomes of all of a scenario's variants, complete or so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub outline: Rc<Outline>,
    pub outcomes: Vec<Outcome>,
    /// What the scenario's code printed, if it has any.
    pub printed: String,
    pub load_ms: f64,
    pub run_ms: f64,
}

/// The result of one variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub label: String,
    pub space: Rc<ActionSpace>,
    /// The final tables of the first run.
    pub tables: Rc<Tables>,
    /// With hidden state, the value of the starting belief.
    pub start_value: Option<f64>,
    pub curves: Vec<(String, Curve)>,
    /// In a parameter study, each curve as one point: its mean over the run, or for a running total its end.
    pub summaries: Vec<(String, Curve)>,
    pub warnings: Vec<String>,
    /// For a bandit, each run's total reward and final regret.
    pub earned: Vec<f64>,
    pub regrets: Vec<f64>,
    /// The runs behind the curves: fewer than were asked for while the experiment goes on.
    pub runs: u64,
    pub steps: u64,
}

/// The number of runs in a block. It depends only on the total, so that results do not depend on the workers.
fn block_size(runs: u64) -> u64 {
    runs.div_ceil(12).min(256)
}

fn blocks(variant: usize, runs: u64) -> impl Iterator<Item = BlockId> {
    (0..runs.div_ceil(block_size(runs))).map(move |index| BlockId { variant, index })
}

impl Block {
    pub(crate) async fn run(launcher: &Launcher, variant: &Variant, index: u64, pace: &Pace) -> Result<Self> {
        let (runs, averaging) = (variant.runs(), variant.averaging());
        let (mut block, mut trace, size) = (Self::default(), Trace::default(), block_size(runs));
        for run in index * size..runs.min((index + 1) * size) {
            let mut simulation = launcher(run);
            trace.clear();
            simulation.advance(Position::END, &mut trace, pace).await?;
            block.add(run, &*simulation, &mut trace, &averaging);
        }
        Ok(block)
    }

    pub(crate) fn add(&mut self, run: u64, finished: &dyn Simulation, trace: &mut Trace, averaging: &Averaging) {
        let Averaging { measures, smoothing, has_summary } = averaging;
        if *has_summary && let Some(mut row) = trace.summary(measures) {
            finished.correct_summary(&mut row);
            let mut point = Trace::default();
            point.push(0, &row);
            self.summary.add(&point);
        }
        trace.thin(measures);
        trace.smooth(measures, *smoothing);
        self.tally.add(trace);
        self.scores.extend(finished.score().into_iter().flatten());
        self.steps += finished.experience();
        if run == 0 {
            (self.first_run, self.warnings) = (Some(Rc::new(finished.tables())), finished.warnings());
            self.start_value = finished.start_value();
        }
    }
}

/// Hands out blocks and gathers them, in whatever order they come back.
pub struct Experiment {
    outline: Rc<Outline>,
    to_do: VecDeque<BlockId>,
    variants: Vec<Gathered>,
}

#[derive(Clone, Default)]
struct Gathered {
    merged: Block,
    next_index: u64,
    /// Blocks that came back before their turn to be merged.
    early: Vec<(u64, Block)>,
}

impl Experiment {
    pub fn new(outline: Rc<Outline>) -> Self {
        let variants = outline.variants.iter().enumerate();
        let mut to_do: Vec<BlockId> = variants.flat_map(|(index, variant)| blocks(index, variant.runs)).collect();
        // Variants take turns, so that their curves fill in together.
        to_do.sort_by_key(|id| id.index);
        Self { variants: vec![Gathered::default(); outline.variants.len()], outline, to_do: to_do.into() }
    }

    pub fn blocks_left(&self) -> usize {
        self.to_do.len()
    }

    pub fn take_block(&mut self) -> Option<BlockId> {
        self.to_do.pop_front()
    }

    /// Takes a particular block off the list, for a caller that will run it anyway.
    pub fn claim(&mut self, id: BlockId) {
        self.to_do.retain(|&other| other != id);
    }

    pub fn accept(&mut self, id: BlockId, block: Block) {
        let Gathered { merged, next_index, early } = &mut self.variants[id.variant];
        early.push((id.index, block));
        while let Some(place) = early.iter().position(|(index, _)| index == next_index) {
            let (_, block) = early.swap_remove(place);
            merged.tally.merge(block.tally);
            merged.summary.merge(block.summary);
            merged.scores.extend(block.scores);
            merged.warnings.extend(block.warnings);
            merged.steps += block.steps;
            merged.first_run = merged.first_run.take().or(block.first_run);
            merged.start_value = merged.start_value.or(block.start_value);
            *next_index += 1;
        }
    }

    /// The share of runs that are in, counting `of_one_run` for those under way.
    pub fn progress(&self, of_one_run: f64) -> f64 {
        let done: u64 = self.variants.iter().map(|gathered| gathered.merged.tally.runs()).sum();
        ((done as f64 + of_one_run) / self.outline.variants.iter().map(|variant| variant.runs).sum::<u64>() as f64)
            .min(1.0)
    }

    pub fn has_outcomes(&self) -> bool {
        self.variants.iter().all(|gathered| gathered.next_index > 0)
    }

    /// The results so far, once every variant has some.
    pub fn outcomes(&self) -> Option<Vec<Outcome>> {
        let outcome = |(variant, Gathered { merged, .. }): (&crate::outline::VariantOutline, &Gathered)| {
            let curves = |tally: &Tally| {
                if tally.runs() == 0 {
                    return Vec::new();
                }
                let names = variant.curves.iter().zip(&variant.averaging.measures);
                // What cannot be measured is NaN throughout.
                let is_measured =
                    |(_, curve): &(String, Curve)| !curve.mean.first().is_some_and(|first| first.is_nan());
                names
                    .enumerate()
                    .map(|(column, (name, &measure))| (name.clone(), tally.curve(column, measure)))
                    .filter(is_measured)
                    .collect()
            };
            Some(Outcome {
                label: variant.label.clone(),
                space: variant.space.clone(),
                tables: merged.first_run.clone()?,
                start_value: merged.start_value,
                curves: curves(&merged.tally),
                summaries: curves(&merged.summary),
                warnings: variant.remarks.iter().map(Remark::to_warning).chain(merged.warnings.clone()).collect(),
                earned: merged.scores.iter().copied().step_by(2).collect(),
                regrets: merged.scores.iter().copied().skip(1).step_by(2).collect(),
                runs: merged.tally.runs(),
                steps: merged.steps,
            })
        };
        self.outline.variants.iter().zip(&self.variants).map(outcome).collect()
    }
}

impl Outcome {
    pub fn curve(&self, name: &str) -> Option<&Curve> {
        named(&self.curves, name)
    }

    pub fn summary(&self, name: &str) -> Option<&Curve> {
        named(&self.summaries, name)
    }
}

fn named<'a>(curves: &'a [(String, Curve)], name: &str) -> Option<&'a Curve> {
    curves.iter().find(|(known, _)| known == name).map(|(_, curve)| curve)
}

/// Runs a scenario, given as JSON, on this thread. There is one outcome for each entry of `compare` and each value of `sweep`,
/// and after a reader's own pulls one for each baseline.
pub fn run(scenario: &str) -> Result<Vec<Outcome>> {
    let study = Study::new(&Scenario::parse(scenario)?, &[])?;
    if study.variants.iter().any(|variant| variant.code_task().is_some()) {
        fail!("code runs only in a browser");
    }
    Pace::finish(|pace| complete(&study, pace))
}

/// Does all the runs of a study, one after another.
pub async fn complete(study: &Study, pace: Pace) -> Result<Vec<Outcome>> {
    let mut experiment = Experiment::new(Rc::new(Outline::new(study)));
    // One variant is done before the next is prepared, so that only one holds its exact values.
    for (index, variant) in study.variants.iter().enumerate() {
        let launcher = prepare(variant, pace.clone()).await?;
        for id in blocks(index, variant.runs()) {
            experiment.accept(id, Block::run(&launcher, variant, id.index, &pace).await?);
        }
    }
    Ok(experiment.outcomes().expect("every block has been run"))
}

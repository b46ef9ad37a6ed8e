//! A scenario that has been checked and completed: its worlds built, and its defaults derived.

mod view;
mod written_defaults;

use std::rc::Rc;

use qboard_engine::numeral::count;
use qboard_engine::{Result, fail};
use qboard_formats::json::At;
pub use view::{View, ViewOptions};

use crate::catalogue::{LOSS, POLICY_LOSS};
use crate::code::Recording;
use crate::scenario::{Derived, Entry, MAX_VARIANTS, Scenario, Setting, Stop};
use crate::variant::{self, LoadedWorld, Setup, Variant, baselines, labels};

const MAX_COMPARED_SIZE: usize = 10_000_000;

pub struct Study {
    /// The entries of `compare`, or else the scenario alone; with a `sweep`, each once for every value.
    pub variants: Vec<Variant>,
    pub is_comparison: bool,
    pub step: Option<u64>,
    pub view: View,
    /// The scenario with only what was chosen.
    pub chosen: Scenario,
    pub derived: Derived,
}

impl Study {
    /// Reuses any of the `known` worlds that the scenario has too. Its stops are checked now, and not in the lecture.
    pub fn new(scenario: &Scenario, known: &[Rc<LoadedWorld>]) -> Result<Self> {
        let mut known = known.to_vec();
        let written_defaults = written_defaults::find(scenario, &mut known)?;
        let mut study = Self::read(scenario.clone().without(&written_defaults), &mut known)?;
        study.derived.written_defaults = written_defaults;
        study.derived.in_force_at_start = match &study.chosen.plan {
            Some(plan) => Self::read(plan.start.clone(), &mut known).at("plan: start")?.derived.in_force,
            None => study.derived.in_force.clone(),
        };
        study.check_stops(&known).at("stops").at("view")?;
        Ok(study)
    }

    /// The scenario with every default written out.
    pub fn written_out(&self) -> Scenario {
        self.chosen.written_out(&self.derived.in_force)
    }

    /// Gives each variant with code its choices, if they are among the `recordings`.
    pub fn attach(&mut self, recordings: &[Recording]) {
        for variant in &mut self.variants {
            let id = variant.code_task().map(|task| task.id);
            let recording = recordings.iter().find(|recording| Some(recording.task) == id);
            variant.experience.choices = recording.map(|recording| recording.choices[..].into());
        }
    }

    fn check_stops(&self, known: &[Rc<LoadedWorld>]) -> Result<()> {
        let start = self.chosen.start();
        for (_, number) in start.view.stops.iter().zip(1..).filter(|(stop, _)| matches!(stop, Stop::Changes(_))) {
            let changed = start.at_stop(number, &self.derived.in_force_at_start)?;
            Self::read(changed, &mut known.to_vec()).at(format_args!("stop {number}"))?;
        }
        Ok(())
    }

    fn read(chosen: Scenario, known: &mut Vec<Rc<LoadedWorld>>) -> Result<Self> {
        let (mut variants, mut in_force) = (Vec::new(), Vec::new());
        for (index, entry) in entries_of(&chosen).iter().enumerate() {
            let own = in_entry(&chosen, index, Setup::load(entry, known).and_then(|setup| setup.variants(entry)))?;
            in_force.push(variant::in_force(&own));
            variants.extend(own.into_iter().map(|variant| Variant { entry: index, ..variant }));
            if variants.len() > MAX_VARIANTS {
                fail!("sweep: all values of all entries of compare come to more than the {MAX_VARIANTS} allowed");
            }
            check_size(&variants)?;
        }
        labels::assign(&mut variants, &chosen);
        let view = View::of(&chosen, &variants).at("view")?;
        let watched = &variants[view.watch];
        let derived = Derived {
            in_force,
            watched: watched.entry,
            variant_count: variants.len(),
            file_gamma: watched.world.file_gamma,
            ..Derived::default()
        };
        let is_comparison = !chosen.compare.is_empty() || variants[0].swept.is_some();
        if !is_comparison {
            variants.extend(baselines::of(&variants[0])?);
        }
        Ok(Self { variants, is_comparison, step: chosen.step, view, chosen, derived })
    }
}

/// Every result holds its own tables, so a comparison of large worlds is refused before it has used up the memory.
fn check_size(variants: &[Variant]) -> Result<()> {
    let size_of = |(index, variant): (usize, &Variant)| {
        let (world, space) = (&variant.world, variant.world.world.space());
        let is_another = index > 0 && variants[..index].iter().all(|earlier| !Rc::ptr_eq(&earlier.world, world));
        let transitions = world.world.mdp().filter(|_| is_another).map_or(0, |mdp| mdp.outcome_count());
        space.state_count() + space.choice_count() + transitions
    };
    let size: usize = variants.iter().enumerate().map(size_of).sum();
    if variants.len() > 1 && size > MAX_COMPARED_SIZE {
        fail!(
            "{} results of this comparison need {} table entries, and {} are allowed. Compare fewer at a time, or use a smaller world",
            variants.len(),
            count(size as u64),
            count(MAX_COMPARED_SIZE as u64)
        );
    }
    Ok(())
}

/// The scenario's entries. The policy loss is slow to measure, so it is left out unless it is asked for or on show.
fn entries_of(scenario: &Scenario) -> Vec<Entry> {
    let mut entries = scenario.entries();
    if scenario.view.plot.as_ref().is_some_and(|plot| plot.starts_with(LOSS.name)) {
        entries.iter_mut().for_each(|entry| entry.choose(POLICY_LOSS.key, Setting::Switch(true)));
    }
    entries
}

/// Names the entry of `compare`, if there is one, as the place of an error.
fn in_entry<T>(scenario: &Scenario, index: usize, result: Result<T>) -> Result<T> {
    if scenario.compare.is_empty() { result } else { result.at(format_args!("compare[{index}]")) }
}

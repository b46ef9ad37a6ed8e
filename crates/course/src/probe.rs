//! Reads one fact off a scenario, by a query such as `value (1,1)` or `#2 last regret`.

use qboard_engine::{Error, Pace, Result, fail, numeral, quoted};
use qboard_lab::embedding::read_stops_for;
use qboard_lab::experiment::complete;
use qboard_lab::formats::numbers;
use qboard_lab::scenario::{Key, Scenario};
use qboard_lab::study::Study;

use crate::Walk;

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Number(f64),
    Words(String),
}

impl std::fmt::Display for Fact {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => formatter.write_str(&numeral::short(*number)),
            Self::Words(words) => formatter.write_str(words),
        }
    }
}

/// `changes` are as a lecturer types a stop.
pub fn changed(scenario: &Scenario, changes: &str) -> Result<Scenario> {
    let mut scenario = scenario.clone();
    read_stops_for(changes, &scenario)?.iter().try_for_each(|stop| scenario.pass(stop))?;
    Ok(scenario)
}

pub async fn read(scenario: &Scenario, query: &str, pace: Pace) -> Result<Fact> {
    let (mut scenario, mut query) = (scenario.clone(), query.trim());
    if let Some((number, rest)) = query.strip_prefix('#').and_then(|rest| rest.split_once(' ')) {
        scenario.set(&Key::View("watch".into()), &(numbers::read(number, None)? as i64 - 1).into(), None)?;
        query = rest;
    }
    let (verb, object) = query.split_once(' ').unwrap_or((query, ""));
    if ["last", "at", "mean"].contains(&verb) {
        return of_curve(&scenario, object, pace).await.map(Fact::Number);
    }
    let walk = Walk::open(&scenario, pace).await?;
    let (frame, space) = (walk.frame(), &walk.outline.watched().space);
    let state =
        |name| space.states.position(name).ok_or_else(|| Error::unknown("state", name, &mut space.states.iter()));
    Ok(match verb {
        "step" => Fact::Number(frame.position.step as f64),
        "round" => Fact::Number(frame.position.round as f64),
        "value" => Fact::Number(frame.tables.values[state(object)?]),
        "q" => {
            let choice = match object.rsplit_once(' ') {
                Some((name, action)) if walk.outline.bandit().is_none() => space.choice_named(state(name)?, action)?,
                _ => space.choice_named(0, object)?,
            };
            Fact::Number(*frame.tables.q.get(choice).ok_or_else(|| Error::new("this method keeps no Q"))?)
        }
        "policy" => {
            let state = if object.is_empty() { 0 } else { state(object)? };
            let chosen = space.choices(state).filter(|&choice| frame.arrows()[choice]);
            Fact::Words(chosen.map(|choice| space.action_name(choice)).collect::<Vec<_>>().join(" or "))
        }
        _ => {
            return Err(Error::unknown(
                "query",
                verb,
                &mut ["value", "q", "policy", "step", "round", "last", "at", "mean"].into_iter(),
            ));
        }
    })
}

/// A curve's name, and none, one or two values of x.
async fn of_curve(scenario: &Scenario, object: &str, pace: Pace) -> Result<f64> {
    let (mut study, mut words) = (Study::new(scenario, &[])?, object.split_whitespace());
    study.variants = vec![study.variants.swap_remove(std::mem::take(&mut study.view.watch))];
    let (outcome, name) = (complete(&study, pace).await?.swap_remove(0), words.next().unwrap_or_default());
    let unknown = || Error::unknown("curve", name, &mut outcome.curves.iter().map(|(name, _)| name.as_str()));
    let curve = outcome.curve(name).ok_or_else(unknown)?;
    let range = words.map(|word| numbers::read(word, Some('.'))).collect::<Result<Vec<_>>>()?;
    let [from, to] = [range.first(), range.last()].map(|x| x.or(curve.x.last()).copied().unwrap_or_default());
    let points: Vec<f64> =
        curve.x.iter().zip(&curve.mean).filter(|(x, _)| (from..=to).contains(x)).map(|(_, &y)| y).collect();
    if points.is_empty() {
        fail!("the curve {} has no point there", quoted(name));
    }
    Ok(points.iter().sum::<f64>() / points.len() as f64)
}

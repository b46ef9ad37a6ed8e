//! Bandits that a scenario spells out, read and written.

use std::rc::Rc;

use qboard_engine::bandits::{Arm, Arms, Bandit, CHANGE_PARAMETERS, DRIFT, MAX_ARMS, SWITCH_EVERY, Spread};
use qboard_engine::parameter::{ANY_REWARD, MAX_REWARD, Settings};
use qboard_engine::worlds::World;
use qboard_engine::{Names, Result, fail, numeral};
use serde_json::{Value, json};

use super::LoadedWorld;
use super::world::only_keys;
use crate::json::{self, At, Object};

const ANY_SD: (f64, f64) = (0.0, MAX_REWARD);

pub fn read_fixed(keys: &Object) -> Result<LoadedWorld> {
    only_keys(keys, &["arms", "actions"], CHANGE_PARAMETERS)?;
    let listed = json::list(&keys["arms"]).at("arms")?;
    if !(1..=MAX_ARMS).contains(&listed.len()) {
        return Err(json::expected("a list of 1 to 1,000 arms", &keys["arms"])).at("arms");
    }
    let arms = listed.iter().enumerate().map(|(index, arm)| read_arm(arm).at(format_args!("arms[{index}]")));
    load(Arms::Fixed(arms.collect::<Result<_>>()?), keys)
}

pub fn read_random(keys: &Object) -> Result<LoadedWorld> {
    only_keys(keys, &["random_arms", "actions"], CHANGE_PARAMETERS)?;
    load(read_recipe(&keys["random_arms"]).at("random_arms")?, keys)
}

fn load(arms: Arms, keys: &Object) -> Result<LoadedWorld> {
    let count = arms.count();
    let names = json::optional(keys, "actions", |names| json::names(names, Some(count)))?;
    let bandit = Bandit::named(names.unwrap_or_else(|| Names::numbered(count)), arms);
    let rebuild = Rc::new(move |settings: &Settings| Ok(World::Bandit(bandit.clone().changing(settings))));
    let title = format!("a bandit with {} arm{}", numeral::count(count as u64), if count == 1 { "" } else { "s" });
    Ok(LoadedWorld { title, ..LoadedWorld::with_settings(CHANGE_PARAMETERS, Object::new(), keys, rebuild)? })
}

fn read_arm(arm: &Value) -> Result<Arm> {
    Ok(match json::tagged(arm, &["bernoulli", "normal"])? {
        (0, chance) => Arm::Bernoulli(json::number(chance, (0.0, 1.0)).at("bernoulli")?),
        (_, normal) => read_normal(normal).map(|(mean, sd)| Arm::Normal { mean, sd })?,
    })
}

fn read_recipe(recipe: &Value) -> Result<Arms> {
    let keys = json::object(recipe)?;
    json::only_keys(keys, &["count", "means", "sd"])?;
    let means = json::optional(keys, "means", read_spread)?;
    Ok(Arms::Random {
        count: json::count(json::required(keys, "count")?, (1, MAX_ARMS as u64)).at("count")? as usize,
        means: means.unwrap_or(Spread::Normal { mean: 0.0, sd: 1.0 }),
        sd: json::optional(keys, "sd", |sd| json::number(sd, ANY_SD))?.unwrap_or(1.0),
    })
}

fn read_spread(means: &Value) -> Result<Spread> {
    match json::tagged(means, &["uniform", "normal"])? {
        (0, range) => match read_pair(range, [("low", ANY_REWARD), ("high", ANY_REWARD)]).at("uniform")? {
            (low, high) if low > high => fail!("uniform: the low end, {low}, is above the high end, {high}"),
            (low, high) => Ok(Spread::Uniform { low, high }),
        },
        (_, normal) => read_normal(normal).map(|(mean, sd)| Spread::Normal { mean, sd }),
    }
}

fn read_normal(pair: &Value) -> Result<(f64, f64)> {
    read_pair(pair, [("mean", ANY_REWARD), ("standard deviation", ANY_SD)]).at("normal")
}

fn read_pair(pair: &Value, [first, second]: [(&str, (f64, f64)); 2]) -> Result<(f64, f64)> {
    match pair.as_array().map(Vec::as_slice) {
        Some([a, b]) => Ok((json::number(a, first.1).at(first.0)?, json::number(b, second.1).at(second.0)?)),
        _ => Err(json::expected(&format!("[{}, {}]", first.0, second.0), pair)),
    }
}

/// The `world` of a scenario that has this bandit. Shuffled arms have no such form, so an example stands in.
pub fn write_bandit(bandit: &Bandit) -> Value {
    let pair = |kind: &str, a: f64, b: f64| json!({ kind: [json::from_number(a), json::from_number(b)] });
    let mut world = match bandit.arms {
        Arms::Random { count, means, sd } => {
            let means = match means {
                Spread::Uniform { low, high } => pair("uniform", low, high),
                Spread::Normal { mean, sd } => pair("normal", mean, sd),
            };
            json!({"random_arms": {"count": count, "means": means, "sd": sd}})
        }
        _ => {
            let write = |arm: Arm| match arm {
                Arm::Bernoulli(chance) => json!({ "bernoulli": chance }),
                _ => pair("normal", arm.mean(), arm.sd()),
            };
            json!({"arms": bandit.arms.example().into_iter().map(write).collect::<Value>()})
        }
    };
    world["actions"] = bandit.space.actions.iter().collect();
    world[DRIFT.key] = json::from_number(bandit.drift);
    world[SWITCH_EVERY.key] = bandit.switch_every.into();
    world
}

//! Bandits that a scenario spells out, read and written.

use qboard_engine::bandits::{Arm, Arms, Bandit, MAX_ARMS, Spread};
use qboard_engine::parameter::{ANY_REWARD, MAX_REWARD};
use qboard_engine::{Error, Names, Result, fail};
use serde_json::{Value, json};

use crate::Fields;
use crate::json::{self, At};

const ANY_SD: (f64, f64) = (0.0, MAX_REWARD);

/// Reads `arms` or `random_arms`, with their names under `actions`.
pub fn read(keys: &Fields) -> Result<Bandit> {
    let arms = match keys.value("arms")? {
        Some(listed) => read_fixed(&listed)?,
        None => keys.optional("random_arms", read_recipe)?.ok_or_else(|| Error::new("\"arms\" is missing"))?,
    };
    let names = keys.optional("actions", |names| json::names(names, Some(arms.count())))?;
    Ok(Bandit::named(names.unwrap_or_else(|| Names::numbered(arms.count())), arms))
}

fn read_fixed(arms: &Value) -> Result<Arms> {
    let listed = json::list(arms).at("arms")?;
    if !(1..=MAX_ARMS).contains(&listed.len()) {
        return Err(json::expected("a list of 1 to 1,000 arms", arms)).at("arms");
    }
    let arms = listed.iter().enumerate().map(|(index, arm)| read_arm(arm).at(format_args!("arms[{index}]")));
    arms.collect::<Result<_>>().map(Arms::Fixed)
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

/// Writes the arms and their names. Shuffled arms have no such form, so an example stands in.
pub fn write(bandit: &Bandit) -> Value {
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
    world
}

//! Editing a bandit's arms.

use std::rc::Rc;

use qboard_engine::bandits::{Arm, Arms, Bandit, MAX_ARMS, Spread};
use qboard_engine::{Error, Names};
use qboard_lab::document::Edit;
use qboard_lab::editing::EditedWorld;
use qboard_lab::formats::write::unused_name;
use yew::prelude::*;

use crate::board::controls::menu;
use crate::board::fields::{Field, field_row};
use crate::board::value_table::paged;
use crate::driver::Driver;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub driver: Driver,
    pub bandit: Bandit,
}

#[function_component]
pub fn ArmsEditor(Props { driver, bandit }: &Props) -> Html {
    let page = use_state_eq(|| 0);
    let (arms, count) = (Rc::new(bandit.arms.example()), bandit.arms.count());
    let edit = {
        let (driver, bandit) = (driver.clone(), bandit.clone());
        Callback::from(move |arms: Arms| match arms.count() {
            2..=MAX_ARMS => driver.editor().edit_continuously(Edit::World(EditedWorld::Arms(Bandit {
                space: Bandit::named(names(&bandit, arms.count()), arms.clone()).space,
                arms,
                ..bandit
            }))),
            _ => driver.complain(Error::new("A bandit has from 2 to 1,000 arms.")),
        })
    };
    let number = |change: Box<dyn Fn(f64) -> Arms>| edit.reform(change);
    let choice = |label: &str, chosen: usize, titles: &[&str], change: Box<dyn Fn(f64) -> Arms>| {
        let options: Vec<_> =
            titles.iter().enumerate().map(|(index, &title)| (index.to_string(), title.to_owned())).collect();
        menu(label, &chosen.to_string(), &options, number(change).reform(|index: String| index.parse().unwrap_or(0.0)))
    };
    let (example, sd) = (arms.clone(), bandit.arms.noise());
    let redraw = move |kind: f64| match kind as usize {
        0 => Arms::Fixed(example.to_vec()),
        1 => Arms::Random { count, means: Spread::Uniform { low: 0.0, high: 1.0 }, sd },
        _ => Arms::Random { count, means: Spread::Normal { mean: 0.0, sd: 1.0 }, sd },
    };
    let (kind, mut rows) = match bandit.arms {
        Arms::Random { means, .. } => {
            let (kind, labels, [a, b]) = match means {
                Spread::Uniform { low, high } => (1, ["Lowest mean", "Highest mean"], [low, high]),
                Spread::Normal { mean, sd } => (2, ["Centre of the means", "Spread of the means"], [mean, sd]),
            };
            let row = |(index, label): (usize, &'static str)| {
                let change = move |number| {
                    let mut recipe = [count as f64, a, b, sd];
                    recipe[index] = number;
                    let [count, a, b, sd] = recipe;
                    let means =
                        if kind == 1 { Spread::Uniform { low: a, high: b } } else { Spread::Normal { mean: a, sd: b } };
                    Arms::Random { count: whole(count), means, sd }
                };
                field_row(label, [count as f64, a, b, sd][index], index == 0, number(Box::new(change)))
            };
            (kind, ["Arms", labels[0], labels[1], "Noise of a reward"].into_iter().enumerate().map(row).collect())
        }
        Arms::Shuffled { .. } => (3, Vec::new()),
        Arms::Fixed(_) => {
            let old = arms.clone();
            let resize = move |count: f64| Arms::Fixed(old.iter().copied().cycle().take(whole(count)).collect());
            (0, vec![field_row("Arms", count as f64, true, number(Box::new(resize)))])
        }
    };
    let kinds = ["Set one by one", "Uniform, new each run", "Normal, new each run", "The lab’s, new each run"];
    let kinds = choice("Means", kind, &kinds[..kind.max(2) + 1], Box::new(redraw));
    rows.insert(0, html! { <div class="setting" key="means"><label><span>{ "Means" }</span>{ kinds }</label></div> });

    let (shown, pages) = paged(if kind == 0 { count } else { 0 }, &page);
    let row = |index: usize| {
        let (name, arm) = (&bandit.space.actions[index], arms[index]);
        let with = |change: fn(Arm, f64) -> Arm| -> Box<dyn Fn(f64) -> Arms> {
            let old = arms.clone();
            Box::new(move |number| {
                let mut arms = old.to_vec();
                arms[index] = change(arm, number);
                Arms::Fixed(arms)
            })
        };
        let is_normal = !matches!(arm, Arm::Bernoulli(_));
        let as_kind = |arm: Arm, kind| {
            if kind == 0.0 {
                Arm::Bernoulli(arm.mean().clamp(0.0, 1.0))
            } else {
                Arm::Normal { mean: arm.mean(), sd: 1.0 }
            }
        };
        let with_mean = |arm: Arm, mean| {
            if let Arm::Bernoulli(_) = arm { Arm::Bernoulli(mean) } else { Arm::Normal { mean, sd: arm.sd() } }
        };
        let field = |what, value: f64, change| html! { <Field label={format!("{name}: {what}")} {value} on_input={number(with(change))} /> };
        let cells = [
            choice(&format!("{name}: kind"), is_normal.into(), &["Bernoulli", "Normal"], with(as_kind)),
            field("mean", arm.mean(), with_mean),
            if is_normal {
                field("standard deviation", arm.sd(), |arm, sd| Arm::Normal { mean: arm.mean(), sd })
            } else {
                html! {}
            },
        ];
        html! { <tr><th scope="row">{ name }</th>{ for cells.into_iter().map(|cell| html! { <td>{ cell }</td> }) }</tr> }
    };
    let headings =
        ["Arm", "Kind", "Mean", "Noise"].into_iter().map(|heading| html! { <th scope="col">{ heading }</th> });
    html! {
        <>
            <fieldset class="map-tools">{ for rows }</fieldset>
            if kind == 0 {
                <div class="sheet transitions arms"><table><thead><tr>{ for headings }</tr></thead><tbody>{ for shown.map(row) }</tbody></table></div>
                { pages }
            }
        </>
    }
}

/// A count of arms that will be refused unless `typed` is a whole number in range.
fn whole(typed: f64) -> usize {
    if typed.fract() == 0.0 { (typed as usize).min(MAX_ARMS + 1) } else { 0 }
}

/// The names that there are, and then numbers.
fn names(bandit: &Bandit, count: usize) -> Names {
    let mut names: Names = bandit.space.actions.iter().take(count).collect();
    let first = usize::from(&bandit.space.actions[0] != "0");
    (names.len()..count).for_each(|index| names.push(unused_name(&(index + first).to_string(), &bandit.space.actions)));
    names
}

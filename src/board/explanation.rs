//! The next step in words, in symbols and in numbers.

use super::controls::set_action;
use std::cell::Cell;
use std::rc::Rc;

use qboard_lab::explanation::{Row, Working};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Pointed;
use super::Shown;
use super::handlers::on;
use super::math::Typography;
use super::resize::SizeWatcher;
use crate::driver::Driver;

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub driver: Driver,
    pub shown: Shown,
    pub pointed: Option<Pointed>,
    pub on_point: Callback<Option<Pointed>>,
    /// Steps come too fast to be read aloud.
    pub quiet: bool,
}

#[function_component]
pub(super) fn Explanation(Props { driver, shown, pointed, on_point, quiet }: &Props) -> Html {
    let (Shown(outline, frame), root) = (shown, use_node_ref());
    let fit = use_memo((), |()| Cell::new(1.0));
    use_effect_with(Rc::as_ptr(outline), {
        let (root, fit) = (root.clone(), fit.clone());
        move |_| {
            fit.set(1.0);
            // Its own size depends on the fit, so the one to watch is the column it stands in.
            let watcher = root.cast::<HtmlElement>().and_then(|root| {
                let column = root.parent_element()?;
                Some(SizeWatcher::new(&column, move || shrink_to_fit(&root, &fit, true)))
            });
            move || drop(watcher)
        }
    });
    use_effect_with(shown.clone(), {
        let root = root.clone();
        move |_| {
            if let Some(root) = root.cast() {
                shrink_to_fit(&root, &fit, false);
            }
        }
    });
    let (explanation, type_set) =
        (&frame.explanation, Typography { space: &outline.watched().space, pointed, on_point });

    let row = |row: &Row| {
        let choice = row.choice;
        html! {
            <tr class={classes!(row.best.then_some("best"))}>
                <th scope="row">
                    <button class={classes!("action", outline.takes_policy().then_some("sets"))} onclick={on(driver, move |driver| set_action(driver, choice))}
                        onpointerenter={type_set.enter(&row.link)} onpointerleave={super::handlers::on_leave(on_point)}
                        onfocus={type_set.enter(&row.link)} onblur={on_point.reform(|_| None)}>
                        { &row.action }
                    </button>
                </th>
                <td class="sum">{ type_set.math(&row.sum, false) }</td>
                <td class="total">{ format!("{} {}", row.sign, row.total) }</td>
            </tr>
        }
    };
    let table = (!explanation.rows.is_empty()).then(|| {
        html! {
            <table class="sums">
                <tbody>{ for explanation.rows.iter().map(row) }</tbody>
                if let Some(left_out) = &explanation.hidden_rows { <caption>{ left_out }</caption> }
            </table>
        }
    });
    let working = |(index, Working { rule, numbers, is_minor }): (usize, &Working)| {
        let is_last = index + 1 == explanation.workings.len();
        html! {
            <div class={classes!("working", is_minor.then_some("minor"))}>
                <div class="line">{ type_set.math(rule, true) }</div>
                if is_last { { table.clone() } }
                <div class="line">{ type_set.math(numbers, false) }</div>
            </div>
        }
    };

    html! {
        <div class="explanation" ref={root}>
            <div class="heading">
                <h3 aria-live={if *quiet { "off" } else { "polite" }}>{ &explanation.heading }</h3>
                <span class="aside">{ &explanation.aside }</span>
            </div>
            if let Some((verdict, grounds)) = &explanation.reason {
                <p class="reason"><b class={verdict.clone()}>{ verdict }</b>{ " " }{ grounds }</p>
            }
            if explanation.contest.is_some() || outline.bandit().is_some() {
                <div class="line contest">
                    if let Some((scores, winner)) = &explanation.contest {
                        { type_set.math(scores, false) }<span class="winner">{ winner }</span>
                    }
                </div>
            }
            <div class="workings">{ for explanation.workings.iter().enumerate().map(working) }</div>
            if !explanation.system.is_empty() {
                <div class="system">{ for explanation.system.iter().map(|equation| type_set.math(equation, false)) }</div>
            }
            if let Some(remark) = &explanation.remark { <p class="aside">{ remark }</p> }
        </div>
    }
}

/// Mathematics does not wrap, so long numbers make the whole of it a little smaller. It stays so for the rest
/// of the run, and keeps its greatest height, or it would pump from step to step.
fn shrink_to_fit(root: &HtmlElement, fit: &Cell<f64>, anew: bool) {
    let set_floor = |floor: &str| root.style().set_property("min-height", floor).ok();
    let floor = if anew { 0 } else { root.offset_height() };
    set_floor("");
    fit.set(if anew { 1.0 } else { fit.get() });
    let apply = || root.style().set_property("--fit", &fit.get().to_string()).ok();
    apply();
    let room_below = root.parent_element().map_or(i32::MAX, |column| column.client_height());
    let shares = [(root.client_width(), root.scroll_width()), (room_below, root.scroll_height())];
    let share = shares.into_iter().map(|(room, needed)| f64::from(room) / f64::from(needed)).fold(1.0, f64::min);
    if share > 0.0 && share < 1.0 {
        fit.set((0.97 * share * fit.get()).max(0.45));
        apply();
    }
    set_floor(&format!("{}px", floor.max(root.offset_height()).min(room_below)));
}

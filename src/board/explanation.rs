//! The next step in words, in symbols and in numbers.

use qboard_lab::explanation::{Row, Working};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Pointed;
use super::math::Typography;
use super::picture::Shown;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub shown: Shown,
    pub(super) pointed: Option<Pointed>,
    pub(super) on_point: Callback<Option<Pointed>>,
    /// Steps come too fast to be read aloud.
    pub quiet: bool,
}

#[function_component]
pub fn Explanation(Props { shown, pointed, on_point, quiet }: &Props) -> Html {
    let (Shown(outline, frame), root) = (shown, use_node_ref());
    use_effect_with(shown.clone(), {
        let root = root.clone();
        move |_| root.cast().iter().for_each(shrink_to_fit)
    });
    let (explanation, type_set) =
        (&frame.explanation, Typography { space: &outline.watched().space, pointed, on_point });

    let row = |row: &Row| {
        html! {
            <tr class={classes!(row.best.then_some("best"))}>
                <th scope="row" tabindex="0" onpointerenter={type_set.enter(&row.link)} onpointerleave={super::on_leave(on_point)}
                    onfocus={type_set.enter(&row.link)} onblur={on_point.reform(|_| None)}>
                    { &row.action }
                </th>
                <td class="sum">{ type_set.math(&row.sum, false) }</td>
                <td class="total">{ &row.total }</td>
            </tr>
        }
    };
    let table = (!explanation.rows.is_empty()).then(|| {
        html! {
            <table class="sums">
                <tbody>{ for explanation.rows.iter().map(row) }</tbody>
                if explanation.hidden_rows > 0 {
                    <caption>{ format!("and {} lower", explanation.hidden_rows) }</caption>
                }
            </table>
        }
    });
    let working = |(index, Working { rule, numbers }): (usize, &Working)| {
        let is_last = index + 1 == explanation.workings.len();
        html! {
            <div class="working">
                <div class="line">{ type_set.math(rule, true) }</div>
                if is_last { { table.clone() } }
                <div class="line">
                    { type_set.math(numbers, false) }
                    if is_last && !explanation.aside.is_empty() { <span class="aside">{ &explanation.aside }</span> }
                </div>
            </div>
        }
    };

    html! {
        <div class="explanation" ref={root}>
            <h3 aria-live={if *quiet { "off" } else { "polite" }}>{ &explanation.heading }</h3>
            if let Some((verdict, grounds)) = &explanation.reason {
                <p class="reason"><b class={verdict.clone()}>{ verdict }</b>{ " " }{ grounds }</p>
                <div class="line contest">
                    if let Some((scores, winner)) = &explanation.contest {
                        { type_set.math(scores, false) }<span class="winner">{ winner }</span>
                    }
                </div>
            }
            { for explanation.workings.iter().enumerate().map(working) }
            if let Some(remark) = &explanation.remark { <p class="aside">{ remark }</p> }
        </div>
    }
}

/// Mathematics does not wrap, so unusually long numbers make the whole of it a little smaller.
fn shrink_to_fit(root: &HtmlElement) {
    root.style().remove_property("--fit").ok();
    let fit = f64::from(root.client_width()) / f64::from(root.scroll_width());
    if fit < 1.0 {
        root.style().set_property("--fit", &(0.98 * fit).to_string()).ok();
    }
}

//! The table that can stand in for the picture: a row for each action of each state, a page at a time.

use super::controls::set_action;
use std::ops::Range;

use qboard_engine::numeral::{count, fixed, short, signed};
use qboard_lab::outline::PictureKind;
use yew::prelude::*;

use super::handlers::{group, icon_button, on};
use super::{Shown, icons};
use crate::driver::{Driver, Sight};

const ROWS_A_PAGE: usize = 50;

/// The rows on the page with this number, and buttons to turn it.
pub fn paged(rows: usize, page: &UseStateHandle<usize>) -> (Range<usize>, Html) {
    let last = rows.saturating_sub(1) / ROWS_A_PAGE;
    let (number, first) = ((**page).min(last), (**page).min(last) * ROWS_A_PAGE);
    let shown = first..rows.min(first + ROWS_A_PAGE);
    let turn = |label, icon, to: usize| {
        let page = page.setter();
        icon_button(label, icon, to == number, Callback::from(move |_| page.set(to)))
    };
    let place = format!("{}–{} of {}", count(first as u64 + 1), count(shown.end as u64), count(rows as u64));
    let buttons = vec![
        turn("Previous page", icons::BACK, number.saturating_sub(1)),
        place.into(),
        turn("Next page", icons::NEXT, last.min(number + 1)),
    ];
    (
        shown,
        if last > 0 {
            group("tabs pages", "Pages", buttons)
        } else {
            html! {}
        },
    )
}

pub fn page_of(row: usize) -> usize {
    row / ROWS_A_PAGE
}

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub shown: Shown,
    pub driver: Driver,
}

#[function_component]
pub(super) fn ValueTable(Props { shown: Shown(outline, frame), driver }: &Props) -> Html {
    let (space, (_, focus)) = (&outline.watched().space, frame.truth());
    let page = use_state_eq(|| 0);
    use_effect_with(page_of(space.choices(focus).start), {
        let page = page.setter();
        move |&number| page.set(number)
    });
    let (choices, pages) = paged(space.choice_count(), &page);
    let edges = match &outline.picture_kind {
        PictureKind::Graph(diagram) if !frame.hides_model() => &diagram.edges[..],
        _ => &[],
    };
    let row = |choice: usize| {
        let state = space.state_of(choice);
        let opens = choice == choices.start || choice == space.choices(state).start;
        let outcomes = edges.iter().filter(|edge| edge.choice == choice).map(|edge| {
            let reward = if edge.reward == 0.0 { String::new() } else { format!(" ({})", signed(edge.reward)) };
            format!("{} {}{reward}", short(edge.probability), format_args!("→\u{a0}{}", &space.states[edge.to]))
        });
        let take = outline.takes_policy();
        let onclick = on(driver, move |driver| {
            if take { set_action(driver, choice) } else { driver.playback().look(Sight::State(Some(state))) }
        });
        html! {
            <tr class={classes!(opens.then_some("opens"), frame.arrows()[choice].then_some("best"), (state == focus).then_some("focus"))}>
                <th scope="row"><span class={classes!((!opens).then_some("unseen"))}>{ &space.states[state] }</span></th>
                <td class="number">{ if opens && frame.has_values() { fixed(frame.tables.values[state], frame.decimals) } else { String::new() } }</td>
                <td><button class="action sets" {onclick}>{ space.action_name(choice) }</button></td>
                <td class="number">{ frame.tables.q.get(choice).map_or("–".into(), |&q| fixed(q, frame.decimals)) }</td>
                <td>{ outcomes.collect::<Vec<_>>().join(", ") }</td>
            </tr>
        }
    };
    let headings = ["State", &outline.value_symbol, "Action", "Q", if edges.is_empty() { "" } else { "Leads to" }];
    html! {
        <div class="sheet values">
            <table>
                <thead><tr>{ for headings.into_iter().filter(|heading| !heading.is_empty()).map(|heading| html! { <th scope="col">{ heading }</th> }) }</tr></thead>
                <tbody>{ for choices.clone().filter(|&choice| !frame.hides(space.state_of(choice))).map(row) }</tbody>
            </table>
            { pages }
        </div>
    }
}

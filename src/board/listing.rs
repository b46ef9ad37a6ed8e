//! A small table in the plot's place.

use qboard_lab::frame::Listing;
use web_sys::HtmlElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub listing: Listing,
}

#[function_component]
pub fn ListingTable(Props { listing }: &Props) -> Html {
    let (root, marked) = (use_node_ref(), use_node_ref());
    // Not `scrollIntoView`, which would scroll the page too.
    use_effect({
        let (root, marked) = (root.clone(), marked.clone());
        move || {
            if let Some((root, row)) = root.cast::<HtmlElement>().zip(marked.cast::<HtmlElement>()) {
                root.set_scroll_top(row.offset_top() + row.offset_height() - root.client_height() + 1);
            }
        }
    });
    let row = |(index, cells): (usize, &Vec<String>)| {
        let (is_marked, cells) = (Some(index) == listing.marked, cells.iter().map(|cell| html! { <td>{ cell }</td> }));
        html! { <tr class={is_marked.then_some("focus")} ref={if is_marked { marked.clone() } else { NodeRef::default() }}>{ for cells }</tr> }
    };
    html! {
        <div class={classes!("sheet", "listing", listing.name.clone())} ref={root} tabindex="0" role="group" aria-label={listing.note.clone()}>
            <table>
                <thead><tr>{ for listing.headings.iter().map(|heading| html! { <th scope="col">{ heading }</th> }) }</tr></thead>
                <tbody>{ for listing.rows.iter().enumerate().map(row) }</tbody>
            </table>
        </div>
    }
}

//! The table of a picture's or a plot's numbers that only screen readers get.

use yew::prelude::*;

/// Renders a table that is hidden from the eye. Each row has a name and its cells.
pub fn hidden_table(caption: &str, rows: &mut dyn Iterator<Item = (String, Vec<String>)>) -> Html {
    let row = |(name, cells): (String, Vec<String>)| {
        html! { <tr><th scope="row">{ name }</th>{ for cells.into_iter().map(|cell| html! { <td>{ cell }</td> }) }</tr> }
    };
    html! { <div class="unseen"><table><caption>{ caption.to_owned() }</caption><tbody>{ for rows.map(row) }</tbody></table></div> }
}

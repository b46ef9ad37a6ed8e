//! Icons, as paths on a 16 × 16 grid.

use yew::prelude::*;

pub const RESET: &str = "M3 3h1.8v10H3zM13 3v10L5.5 8z";
pub const BACK: &str = "M10.2 2.6l1.3 1.3L7.4 8l4.1 4.1-1.3 1.3L4.8 8z";
pub const PLAY: &str = "M4.5 2.5v11L13.5 8z";
pub const PAUSE: &str = "M4 3h3v10H4zM9 3h3v10H9z";
pub const NEXT: &str = "M5.8 2.6L4.5 3.9 8.6 8l-4.1 4.1 1.3 1.3L11.2 8z";
pub const PLUS: &str = "M7.1 2.5h1.8v4.6h4.6v1.8H8.9v4.6H7.1V8.9H2.5V7.1h4.6z";
pub const MINUS: &str = "M2.5 7.1h11v1.8h-11z";
pub const CLOSE: &str = "M4 2.8l4 4 4-4L13.2 4l-4 4 4 4-1.2 1.2-4-4-4 4L2.8 12l4-4-4-4z";

pub fn icon(path: &'static str) -> Html {
    html! { <svg viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}

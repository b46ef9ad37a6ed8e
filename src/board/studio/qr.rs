//! A link as a QR code.

use qrcodegen::{QrCode, QrCodeEcc};
use yew::prelude::*;

/// The blank border that scanners need.
const QUIET: i32 = 4;

/// `None` if the link is too long for one.
pub fn code(link: &str) -> Option<Html> {
    let code = QrCode::encode_text(link, QrCodeEcc::Low).ok()?;
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let path: String =
        modules.filter(|&(x, y)| code.get_module(x, y)).map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect();
    let view = format!("-{QUIET} -{QUIET} {0} {0}", code.size() + 2 * QUIET);
    Some(html! { <svg viewBox={view} role="img" aria-label="QR code of the link"><path d={path} /></svg> })
}

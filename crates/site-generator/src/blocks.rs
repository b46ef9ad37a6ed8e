//! Writes mathematics, pseudocode and choice questions as HTML.

use anyhow::{Context, Result, bail, ensure};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{RenderConfig, Storage};

const THIN_SPACE: &str = "<mspace width=\"0.1667em\" />";

pub fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_SMART_PUNCTUATION)
}

/// Mathematics becomes MathML, and any other event stays as it is.
pub fn typeset(event: Event) -> Result<Event> {
    let (latex, display_mode) = match &event {
        Event::InlineMath(latex) => (latex, DisplayMode::Inline),
        Event::DisplayMath(latex) => (latex, DisplayMode::Block),
        _ => return Ok(event),
    };
    let (storage, mut mathml) = (Storage::new(), String::new());
    if let Some(fault) = pulldown_latex::Parser::new(latex, &storage).find_map(Result::err) {
        bail!("${latex}$: {fault}");
    }
    let config = RenderConfig { display_mode, ..RenderConfig::default() };
    pulldown_latex::push_mathml(&mut mathml, pulldown_latex::Parser::new(latex, &storage), config)?;
    // pulldown-latex puts the space before a function's name inside its subscript element, where a browser takes it for
    // the base.
    for tag in ["<munder>", "<munderover>", "<msub>", "<msup>", "<msubsup>"] {
        mathml = mathml.replace(&format!("{tag}{THIN_SPACE}"), &format!("{THIN_SPACE}{tag}"));
    }
    Ok(Event::InlineHtml(mathml.into()))
}

/// Converts one line of Markdown, without a paragraph around it.
pub fn inline(markdown: &str) -> Result<String> {
    let is_inside = |event: &Event| !matches!(event, Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph));
    let (events, mut written) =
        (parse(markdown).filter(is_inside).map(typeset).collect::<Result<Vec<_>>>()?, String::new());
    html::push_html(&mut written, events.into_iter());
    Ok(written)
}

/// Gives pseudocode as HTML, and the cues that light its lines.
pub fn pseudocode(text: &str) -> (String, Vec<String>) {
    let (mut lines, mut all) = (String::new(), Vec::new());
    for line in text.lines() {
        let marked = line.trim_end().strip_suffix('}').and_then(|rest| rest.rsplit_once(" {"));
        let (code, cues) = marked.unwrap_or((line, ""));
        let cues: Vec<_> = cues.split([' ', ',']).filter(|cue| !cue.is_empty()).map(str::to_owned).collect();
        lines +=
            &format!("<span data-cues=\"{}\">{}\n</span>", attribute(&cues.join(" ")), encode_text(code.trim_end()));
        all.extend(cues);
    }
    (format!("<pre class=\"pseudocode\" role=\"group\" aria-label=\"Pseudocode\">{lines}</pre>"), all)
}

/// Gives a choice question as HTML. The stylesheet shows the reason under whichever option is chosen.
pub fn choice(text: &str, id: &str) -> Result<String> {
    let mut parts = text.split("\n- [");
    let mut written = format!("<fieldset><legend>{}</legend>", inline(parts.next().unwrap_or_default())?);
    ensure!(text.contains("\n- [x]"), "a choice needs a right option, marked \"- [x]\"");
    for option in parts {
        let (mark, rest) = option.split_once(']').context("an option begins with \"- [ ]\" or \"- [x]\"")?;
        let (label, reason) = rest.split_once("::").unwrap_or((rest, ""));
        let (class, verdict) = if mark == "x" { ("right", "Right.") } else { ("wrong", "Not quite.") };
        written += &format!(
            "<div class=\"option {class}\" aria-live=\"polite\"><label><input type=\"radio\" name=\"{id}\"><span>{}</span></label><p><b>{verdict}</b> {}</p></div>",
            inline(label.trim())?,
            inline(reason.trim())?
        );
    }
    Ok(written + "</fieldset>")
}

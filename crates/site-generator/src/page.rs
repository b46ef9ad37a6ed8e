//! A page is one Markdown file as HTML, with a record of all in it that a test can check.

use anyhow::{Context, Result, bail, ensure};
use html_escape::encode_double_quoted_attribute as attribute;
use pulldown_cmark::{CodeBlockKind, CowStr, Event, HeadingLevel, Tag, TagEnd, html};

use crate::blocks;

/// From the section with this heading on, the text no longer runs beside a board.
const PRACTICE: &str = "Practice";

#[derive(Default)]
pub struct Page {
    pub name: String,
    pub title: String,
    /// This is the first paragraph, as plain text.
    pub lead: String,
    pub html: String,
    pub headings: Vec<String>,
    pub boards: Vec<Board>,
    pub exercises: Vec<Exercise>,
    /// These are the targets of its ordinary links.
    pub links: Vec<String>,
}

#[derive(Default)]
pub struct Board {
    pub scenario: String,
    pub tries: Vec<String>,
    /// Each claim is kept as it is written, with the text that it vouches for.
    pub claims: Vec<(String, String)>,
    pub cues: Vec<String>,
}

pub enum Exercise {
    Practice(String),
    Challenge(String),
    Choice,
}

impl Page {
    pub fn read(name: &str, markdown: &str) -> Result<Self> {
        let events: Vec<Event> = blocks::parse(markdown.trim_start_matches('\u{feff}')).collect();
        let first =
            |is_start: fn(&Event) -> bool| events.iter().position(is_start).map(|start| words(&events[start + 1..]));
        let title = first(|event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })));
        let mut page = Self {
            name: name.into(),
            title: title.with_context(|| format!("{name}: it must begin with \"# Title\""))?,
            lead: first(|event| matches!(event, Event::Start(Tag::Paragraph))).unwrap_or_default(),
            ..Self::default()
        };
        let opens_section = |event: &Event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }));
        let sections: Vec<&[Event]> = events.chunk_by(|_, next| !opens_section(next)).collect();
        let is_board = |event: &&Event| fence(event) == Some("board");
        let is_practice = |section: &[Event]| words(&section[1..]) == PRACTICE;
        // A scene is a board and the sections beside it, which for the first board include those before it.
        let mut scenes: Vec<Vec<Event>> = vec![Vec::new()];
        for section in sections {
            let boards = section.iter().filter(is_board).count();
            ensure!(boards <= 1, "{name}: the section \"{}\" has more than one board", words(&section[1..]));
            if is_practice(section) || boards == 1 && scenes.iter().flatten().any(|event| is_board(&event)) {
                scenes.push(Vec::new());
            }
            if let Some(scene) = scenes.last_mut() {
                scene.extend_from_slice(section);
            }
        }
        for scene in scenes {
            let board = scene.iter().position(|event| is_board(&event)).map(|start| words(&scene[start + 1..]));
            page.html += if board.is_some() { "<section class=\"scene\"><div>" } else { "<section><div>" };
            page.boards.extend(board.map(|scenario| Board { scenario, ..Board::default() }));
            let events = page.convert(&scene).with_context(|| name.to_owned())?;
            html::push_html(&mut page.html, events.into_iter());
            page.html += "</div></section>\n";
        }
        let is_cut = |event: &Event| matches!(event, Event::Text(text) if text.starts_with("claim:") || text.contains("<claim:"));
        ensure!(page.boards.is_empty() || !events.iter().any(is_cut), "{name}: in a table, write a claim's bar as \\|");
        Ok(page)
    }

    fn convert<'a>(&mut self, events: &[Event<'a>]) -> Result<Vec<Event<'a>>> {
        let (mut converted, mut index, mut closing) = (Vec::new(), 0, "</a>");
        while let Some(event) = events.get(index) {
            index += 1;
            let raw = |html: String| Event::InlineHtml(html.into());
            let event = match event {
                _ if matches!(fence(event), Some("board" | "pseudocode" | "practice" | "choice" | "challenge")) => {
                    let text = words(&events[index..]);
                    index += events[index..].iter().take_while(|event| matches!(event, Event::Text(_))).count() + 1;
                    raw(self.block(fence(event).unwrap_or_default(), &text)?)
                }
                // What scrolls sideways must be within the keyboard's reach.
                Event::Start(Tag::CodeBlock(_)) => raw("<pre tabindex=\"0\"><code>".into()),
                Event::Start(Tag::Table(_)) => {
                    converted.push(raw("<div class=\"table\" tabindex=\"0\">".into()));
                    event.clone()
                }
                Event::End(TagEnd::Table) => raw("</tbody></table></div>".into()),
                Event::Start(Tag::Heading { level, .. }) => {
                    self.headings.push(words(&events[index..]));
                    let id = Some(anchor(&words(&events[index..])).into());
                    Event::Start(Tag::Heading { level: *level, id, classes: Vec::new(), attrs: Vec::new() })
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    closing = if dest_url.starts_with("claim:") { "</span>" } else { "</a>" };
                    raw(self.link(dest_url, words(&events[index..]))?)
                }
                Event::End(TagEnd::Link) => raw(closing.into()),
                _ => blocks::typeset(event.clone())?,
            };
            converted.push(event);
        }
        Ok(converted)
    }

    fn link(&mut self, target: &CowStr, text: String) -> Result<String> {
        let number = self.boards.len();
        Ok(match (target.split_once(':'), self.boards.last_mut()) {
            (Some(("try", changes)), Some(board)) => {
                board.tries.push(changes.trim().into());
                format!("<a class=\"try\" href=\"#board-{number}\" data-try=\"{}\">", attribute(changes.trim()))
            }
            (Some(("claim", claim)), Some(board)) => {
                board.claims.push((claim.replace("\\|", "|"), text));
                "<span class=\"claim\">".into()
            }
            (Some(("try" | "claim", _)), None) => bail!("\"{text}\" needs a board"),
            _ => {
                let address =
                    if target.contains("://") { target.to_string() } else { target.replacen(".md", ".html", 1) };
                self.links.push(address.clone());
                format!("<a href=\"{}\">", attribute(&address))
            }
        })
    }

    fn block(&mut self, kind: &str, text: &str) -> Result<String> {
        Ok(match kind {
            "board" => format!(
                "</div><figure id=\"board-{}\"><q-board scenario=\"{}\"></q-board></figure><div>",
                self.boards.len(),
                attribute(text.trim())
            ),
            "pseudocode" => {
                let (html, cues) = blocks::pseudocode(text);
                self.boards.last_mut().context("pseudocode needs a board")?.cues.extend(cues);
                html
            }
            "choice" => {
                let inside = blocks::choice(text, &format!("choice-{}", self.exercises.len()))?;
                self.exercise(Exercise::Choice, &inside)
            }
            "challenge" => self.exercise(Exercise::Challenge(text.into()), ""),
            _ => text
                .lines()
                .filter(|line| !line.trim().is_empty())
                .map(|line| self.exercise(Exercise::Practice(line.into()), ""))
                .collect(),
        })
    }

    fn exercise(&mut self, exercise: Exercise, inside: &str) -> String {
        let data = match &exercise {
            Exercise::Practice(json) => format!(" data-practice=\"{}\"", attribute(json)),
            Exercise::Challenge(json) => format!(" data-challenge=\"{}\"", attribute(json)),
            Exercise::Choice => String::new(),
        };
        self.exercises.push(exercise);
        format!("<div class=\"exercise\" data-exercise=\"{}/{}\"{data}>{inside}</div>", self.name, self.exercises.len())
    }
}

fn fence<'a>(event: &'a Event) -> Option<&'a str> {
    if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) = event { Some(kind) } else { None }
}

/// Gives the text up to the end of the element that these events are inside.
fn words(events: &[Event]) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            Event::Text(part) | Event::Code(part) | Event::InlineMath(part) => text += part,
            Event::SoftBreak => text += " ",
            _ => {}
        }
    }
    text
}

/// Makes a heading's anchor as GitHub does, so that the manual's links work in both places.
pub fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|sign: char| !sign.is_alphanumeric() && !"-_".contains(sign), "")
}

//! Reads all the pages, and puts each inside the template `index.html`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text};

use crate::page::{Page, anchor};

/// This marks the place in `learn.md` where the lessons are listed.
const CONTENTS: &str = "<ol class=\"lessons\"></ol>";

pub struct Site {
    pub lessons: Vec<Page>,
    /// These are all other pages, including the manual.
    pub others: Vec<Page>,
}

impl Site {
    pub fn read(root: &Path) -> Result<Self> {
        let read = |folder| sources(&root.join(folder))?.iter().map(|path| read_page(path)).collect::<Result<Vec<_>>>();
        let others = [read("assets/pages")?, read("docs")?].into_iter().flatten().collect();
        let site = Self { lessons: read("assets/lessons")?, others };
        if let Some(page) = site.pages().find(|page| site.pages().filter(|other| other.name == page.name).count() > 1) {
            bail!("two pages are called {}", page.name);
        }
        Ok(site)
    }

    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        self.lessons.iter().chain(&self.others)
    }

    /// Finds the links of `page` that lead to no page or heading of the site.
    pub fn dead_links<'a>(&self, page: &'a Page) -> Vec<&'a String> {
        let is_dead = |link: &&String| {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let name = if file.is_empty() { &page.name } else { file.trim_end_matches(".html") };
            let has_heading =
                |page: &Page| heading.is_empty() || page.headings.iter().any(|known| anchor(known) == heading);
            let is_elsewhere = link.contains("://")
                || ["index", "embed", "deck/index", "qboard.js", "qboard-site.zip"].contains(&name);
            !is_elsewhere && !self.pages().any(|other| other.name == name && has_heading(other))
        };
        page.links.iter().filter(is_dead).collect()
    }

    /// Gives each file's name and text. The template's own title, description and `<main>` are replaced.
    pub fn render(&self, template: &str) -> Result<Vec<(String, String)>> {
        let render = |(index, page): (usize, &Page)| {
            let (class, turns) =
                if index < self.lessons.len() { ("lesson", self.turns(index)) } else { ("page", String::new()) };
            let article = page.html.replace(CONTENTS, &self.contents());
            let mut html =
                replace(template, ["<title>", "</title>"], &format!("{} · Qboard", encode_text(&page.title)))?;
            html = replace(&html, ["<meta name=\"description\" content=\"", "\""], &attribute(&page.lead))?;
            html = replace(
                &html,
                ["<main id=\"main\">", "</main>"],
                &format!("<article class=\"{class}\">{article}{turns}</article>"),
            )?;
            let section = match page.name.as_str() {
                _ if class == "lesson" => "learn",
                "glossary" | "methods" => "learn",
                "homework" | "slides" => "lecturers",
                name => name,
            };
            let link = format!("<a href=\"{section}.html\" class=\"section\"");
            Ok((format!("{}.html", page.name), html.replacen(&link, &format!("{link} aria-current=\"page\""), 1)))
        };
        self.pages().enumerate().map(render).collect()
    }

    fn contents(&self) -> String {
        let entry = |Page { name, title, lead, exercises, .. }: &Page| {
            let question =
                lead.split_inclusive(['.', '?']).find(|sentence| sentence.ends_with('?')).unwrap_or_default();
            format!(
                "<li><a href=\"{name}.html\"><b>{}</b> <span>{}</span> <small data-lesson=\"{name}\" data-exercises=\"{}\"></small></a></li>",
                encode_text(title),
                encode_text(question.trim()),
                exercises.len()
            )
        };
        format!("<ol class=\"lessons\">{}</ol>", self.lessons.iter().map(entry).collect::<String>())
    }

    /// Gives the links to the previous and the next lesson.
    fn turns(&self, index: usize) -> String {
        let link = |relation: &str, word: &str, to: Option<usize>| match to.and_then(|to| self.lessons.get(to)) {
            Some(Page { name, title, .. }) => {
                format!("<a rel=\"{relation}\" href=\"{name}.html\"><small>{word}</small> {}</a>", encode_text(title))
            }
            None => "<a href=\"learn.html\"><small>Contents</small> All lessons</a>".into(),
        };
        let (back, on) = (link("prev", "Previous", index.checked_sub(1)), link("next", "Next", Some(index + 1)));
        format!("<nav class=\"turns\" aria-label=\"Lessons\">{back}{on}</nav>")
    }
}

/// Lists the Markdown files of a folder, in the order of their names.
pub fn sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.sort();
    Ok(paths)
}

pub fn read_page(path: &Path) -> Result<Page> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let markdown = fs::read_to_string(path).with_context(|| format!("{stem}.md"))?;
    Page::read(stem.trim_start_matches(|first: char| first.is_ascii_digit() || first == '-'), &markdown)
}

fn replace(text: &str, [before, after]: [&str; 2], new: &str) -> Result<String> {
    let parts = text.split_once(before).and_then(|(head, rest)| Some((head, rest.split_once(after)?.1)));
    let (head, tail) = parts.with_context(|| format!("index.html has no {before}"))?;
    Ok([head, before, new, after, tail].concat())
}

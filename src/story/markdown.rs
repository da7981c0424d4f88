//! Markdown as plain lines, each with its place in the document. Emphasis is dropped, since people type it unevenly.

use anyhow::{Result, ensure};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::phrase::{heading_names, is_one_of, key, labelled, value_of};
use crate::config::typed::composed;
use crate::lang::tr;
use crate::text::{one_line, pattern, printable};
use crate::words::Concept;

const MAX_DEPTH: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Heading(usize),
    /// The first line of a list item.
    Item,
    Text,
    Code,
    /// A table's header, and one of its other rows.
    Columns(Vec<String>),
    Row(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Line {
    pub shape: Shape,
    /// How many lists it is in.
    pub depth: usize,
    pub text: String,
}

impl Line {
    pub fn level(&self) -> Option<usize> {
        match self.shape {
            Shape::Heading(level) => Some(level),
            _ => None,
        }
    }

    pub fn opens_entry(&self) -> bool {
        self.shape == Shape::Item && self.depth == 1
    }
}

#[derive(Default)]
struct Reader {
    lines: Vec<Line>,
    text: String,
    cells: Vec<String>,
    /// The shape of the next line, if it is not plain text.
    shape: Option<Shape>,
    depth: usize,
    in_code: bool,
}

impl Reader {
    fn take_text(&mut self) -> String {
        // CommonMark leaves `**状態：**完了` as it is, because no space follows the mark.
        one_line(&std::mem::take(&mut self.text).replace("**", ""))
    }

    fn end_line(&mut self) {
        pattern!(TYPED_HEADING, r"^(#{2,6} ?|# )([^#].*)$");
        pattern!(TYPED_BULLET, r"^(?:[・•●] ?|[-*] )(.+)$");
        let mut text = self.take_text();
        if text.is_empty() {
            return;
        }
        let (mut shape, mut depth) = (self.shape.take().unwrap_or(Shape::Text), self.depth);
        // Marks that CommonMark misses: with a full-width space or none after them, and Japanese bullets.
        if shape == Shape::Text {
            if let Some(found) = TYPED_HEADING.captures(&text) {
                (shape, depth) = (Shape::Heading(found[1].trim().len()), 0);
                text = found[2].to_owned();
            } else if let Some(found) = TYPED_BULLET.captures(&text) {
                (shape, depth) = (Shape::Item, depth + 1);
                text = found[1].to_owned();
            }
        }
        self.lines.push(Line { shape, depth, text });
    }

    fn end_row(&mut self, shape: fn(Vec<String>) -> Shape) {
        let cells = std::mem::take(&mut self.cells);
        let text = cells.join(" ");
        self.lines.push(Line {
            shape: shape(cells),
            depth: 0,
            text,
        });
    }

    fn read(&mut self, event: Event, source: &str) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.end_line();
                // A rule typed right under `Status: Done` makes that line a heading by accident.
                let is_meant = source.trim_start().starts_with('#')
                    || labelled(source).is_none()
                    || source.trim_end().ends_with('=');
                self.shape = is_meant.then_some(Shape::Heading(level as usize));
            }
            Event::Start(Tag::List(_)) => {
                self.end_line();
                self.depth += 1;
            }
            Event::End(TagEnd::List(_)) => self.depth -= 1,
            Event::Start(Tag::Item) => self.shape = Some(Shape::Item),
            Event::Start(Tag::CodeBlock(_)) => {
                self.end_line();
                self.in_code = true;
            }
            Event::End(TagEnd::CodeBlock) => self.in_code = false,
            Event::Text(code) if self.in_code => {
                let depth = self.depth;
                let line = |text| Line {
                    shape: Shape::Code,
                    depth,
                    text: one_line(text),
                };
                self.lines.extend(code.lines().map(line));
            }
            Event::Text(text) => self.text.push_str(&text),
            Event::InlineHtml(tag) if key(&tag) == "br" => self.text.push(' '),
            Event::InlineHtml(tag) if !tag.starts_with("<!--") => self.text.push_str(&tag),
            Event::Code(code) => self.text.push_str(&format!("`{}`", code.replace('`', "'"))),
            Event::End(TagEnd::TableCell) => {
                let cell = self.take_text();
                self.cells.push(cell);
            }
            Event::End(TagEnd::TableHead) => self.end_row(Shape::Columns),
            Event::End(TagEnd::TableRow) => self.end_row(Shape::Row),
            Event::End(TagEnd::Item | TagEnd::Heading(_)) => {
                self.end_line();
                self.shape = None;
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => self.end_line(),
            _ => {}
        }
    }
}

/// The parser's time grows with the square of the lists that one line opens.
pub fn check_depth(markdown: &str) -> Result<()> {
    pattern!(MARKS, r"(?mR)^(?:[ \t>]*(?:[-+*]|[0-9]+[.)])[ \t])+");
    let is_shallow = |marks: regex::Match| marks.as_str().split_whitespace().count() <= MAX_DEPTH;
    ensure!(
        MARKS.find_iter(markdown).all(is_shallow),
        tr!(
            "its lists are nested deeper than the limit of {MAX_DEPTH} levels",
            "リストの入れ子が上限の {MAX_DEPTH} 段を超えています"
        )
    );
    Ok(())
}

pub fn read(markdown: &str) -> Vec<Line> {
    let markdown = markdown.replace("\r\n", "\n").replace('\r', "\n");
    let markdown = composed(&printable(&markdown)).into_owned();
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    let mut reader = Reader::default();
    for (event, range) in Parser::new_ext(&markdown, options).into_offset_iter() {
        reader.read(event, &markdown[range]);
    }
    reader.lines
}

/// Each heading, with the lines up to the next heading of its level or above.
pub fn sections(lines: &[Line]) -> impl Iterator<Item = (&str, &[Line])> {
    lines.iter().enumerate().filter_map(|(at, heading)| {
        let (level, rest) = (heading.level()?, &lines[at + 1..]);
        let end = rest
            .iter()
            .position(|line| line.level().is_some_and(|next| next <= level));
        Some((heading.text.as_str(), &rest[..end.unwrap_or(rest.len())]))
    })
}

/// The first section whose heading names a concept.
pub fn section<'a>(lines: &'a [Line], heading: &Concept) -> Option<&'a [Line]> {
    sections(lines)
        .find(|(title, _)| heading_names(title, heading))
        .map(|(_, body)| body)
}

/// The value of the first `Label: value` line whose label is one of a concept's words.
pub fn field<'a>(lines: &'a [Line], label: &Concept) -> Option<&'a str> {
    let mut prose = lines.iter().filter(|line| line.shape != Shape::Code);
    prose.find_map(|line| value_of(&line.text, &[label]))
}

/// The text of each list item, with its continuing lines.
pub fn items(lines: &[Line]) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for line in lines {
        match (&line.shape, items.last_mut()) {
            (Shape::Item, _) => items.push(line.text.clone()),
            (Shape::Text, Some(item)) if line.depth > 0 => item.extend([" ", &line.text]),
            _ => {}
        }
    }
    items
}

/// A table's row, as the key of each column with its cell.
pub struct Row<'a>(pub Vec<(String, &'a str)>);

impl Row<'_> {
    pub fn cell(&self, is_column: impl Fn(&str) -> bool) -> String {
        let found = self.0.iter().find(|(column, _)| is_column(column));
        found.map_or("", |(_, cell)| cell).to_owned()
    }

    /// The cell of the first column that is headed by a word of one of these concepts.
    pub fn under(&self, names: &[&Concept]) -> String {
        self.cell(|column| is_one_of(column, names))
    }
}

/// The rows of the tables among these lines, without the empty ones.
pub fn rows(lines: &[Line]) -> impl Iterator<Item = Row<'_>> {
    let mut columns = Vec::new();
    lines.iter().filter_map(move |line| match &line.shape {
        Shape::Columns(names) => {
            columns = names.iter().map(|name| key(name)).collect();
            None
        }
        Shape::Row(cells) if !key(&line.text).is_empty() => Some(Row(columns
            .iter()
            .cloned()
            .zip(cells.iter().map(String::as_str))
            .collect())),
        _ => None,
    })
}

/// A line's text as Markdown that shows just that text. Its code spans stay code spans.
pub fn escape(text: &str) -> String {
    pattern!(SPAN, r"`[^`]+`");
    pattern!(MARKUP, r"[\\`*_\[\]<>~#&@]|^[-+=]");
    pattern!(NUMBERING, r"^(\d+)([.)] )");
    let text = one_line(text);
    let plain = |part: &str| MARKUP.replace_all(part, r"\$0").into_owned();
    let (mut escaped, mut from) = (String::new(), 0);
    // A span that touches another backtick would not end where it seems to.
    let stands_alone = |span: &regex::Match| {
        !text[..span.start()].ends_with('`') && !text[span.end()..].starts_with('`')
    };
    for span in SPAN.find_iter(&text).filter(stands_alone) {
        escaped += &(plain(&text[from..span.start()]) + span.as_str());
        from = span.end();
    }
    NUMBERING
        .replace(&(escaped + &plain(&text[from..])), r"$1\$2")
        .into_owned()
}

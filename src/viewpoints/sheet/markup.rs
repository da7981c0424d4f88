//! What the XML of an .xlsx file says and calamine does not tell: which rows are hidden, and which words are struck through.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufReader, Cursor};
use std::ops::RangeInclusive;
use std::rc::Rc;

use anyhow::Result;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::grid::MAX_CELLS;

const WORKBOOK: &str = "xl/workbook.xml";

pub struct Markup<'b> {
    archive: ZipArchive<Cursor<&'b [u8]>>,
    /// The path of each sheet's XML in the archive, by the sheet's name.
    sheet_paths: BTreeMap<String, String>,
    /// The shared strings whose parts have fonts of their own, by their index.
    rich_strings: BTreeMap<usize, Rc<RichText>>,
}

/// Rows and columns count from 0.
#[derive(Default)]
pub struct SheetMarkup {
    /// A filter and a folded group hide rows only from view, so theirs are not among these.
    pub hidden_rows: BTreeSet<usize>,
    /// The cells whose parts have fonts of their own, by row and column.
    pub rich_texts: BTreeMap<(usize, usize), Rc<RichText>>,
}

/// The parts of a text, each with whether it is struck through. A part with no font of its own has the cell's.
#[derive(Default)]
pub struct RichText {
    parts: Vec<(Option<bool>, String)>,
    in_text: bool,
    in_furigana: bool,
}

/// One step through an XML document.
enum Node<'n> {
    Open(&'n [u8], &'n BytesStart<'n>),
    Text(&'n str),
    Close(&'n [u8]),
}

/// One entry of a part's list of the other parts that it refers to.
struct Relation {
    id: String,
    kind: String,
    path: String,
}

impl<'b> Markup<'b> {
    pub fn new(archive: ZipArchive<Cursor<&'b [u8]>>) -> Result<Self> {
        let mut markup = Self {
            archive,
            sheet_paths: BTreeMap::new(),
            rich_strings: BTreeMap::new(),
        };
        let relations = markup.relations_of(WORKBOOK)?;
        let mut sheet_paths = BTreeMap::new();
        markup.walk(WORKBOOK, |node| {
            if let Node::Open(b"sheet", sheet) = node
                && let Some(own) = relations
                    .iter()
                    .find(|own| own.id == attribute(sheet, "id"))
            {
                sheet_paths.insert(attribute(sheet, "name"), own.path.clone());
            }
        })?;
        markup.sheet_paths = sheet_paths;
        if let Some(strings) = relations
            .iter()
            .find(|own| own.kind.ends_with("/sharedStrings"))
        {
            markup.rich_strings = markup.read_rich_strings(&strings.path)?;
        }
        Ok(markup)
    }

    pub fn of_sheet(&mut self, name: &str) -> Result<SheetMarkup> {
        let path = self.sheet_paths.get(name).cloned().unwrap_or_default();
        let rich_strings = std::mem::take(&mut self.rich_strings);
        let (mut reader, mut filters) = (SheetReader::default(), Filters::default());
        self.walk(&path, |node| {
            filters.read(&node);
            reader.read(&node, &rich_strings);
        })?;
        self.rich_strings = rich_strings;
        // A range that is formatted as a table keeps its filter in a part of its own.
        for table in self.relations_of(&path)? {
            if table.kind.ends_with("/table") {
                self.walk(&table.path, |node| filters.read(&node))?;
            }
        }
        let mut sheet = reader.sheet;
        let is_filtered = |row: &usize| filters.in_use.iter().any(|rows| rows.contains(row));
        sheet.hidden_rows.retain(|row| !is_filtered(row));
        Ok(sheet)
    }

    fn read_rich_strings(&mut self, path: &str) -> Result<BTreeMap<usize, Rc<RichText>>> {
        let (mut strings, mut text, mut index) = (BTreeMap::new(), RichText::default(), 0);
        self.walk(path, |node| {
            if let Node::Close(b"si") = node {
                strings.extend(text.take().map(|text| (index, text)));
                index += 1;
            } else {
                text.read(&node);
            }
        })?;
        Ok(strings)
    }

    fn relations_of(&mut self, part: &str) -> Result<Vec<Relation>> {
        let (folder, name) = part.rsplit_once('/').unwrap_or_default();
        let mut relations = Vec::new();
        self.walk(&format!("{folder}/_rels/{name}.rels"), |node| {
            if let Node::Open(b"Relationship", relation) = node {
                relations.push(Relation {
                    id: attribute(relation, "Id"),
                    kind: attribute(relation, "Type"),
                    path: resolve(folder, &attribute(relation, "Target")),
                });
            }
        })?;
        Ok(relations)
    }

    /// Visits the nodes of a part. A part that is absent has none.
    fn walk(&mut self, part: &str, mut visit: impl FnMut(Node)) -> Result<()> {
        let Some(index) = self.archive.index_for_name(part) else {
            return Ok(());
        };
        let file = BufReader::new(self.archive.by_index(index)?);
        let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(file), Vec::new());
        reader.config_mut().expand_empty_elements = true;
        loop {
            match reader.read_event_into(&mut buffer)? {
                Event::Start(tag) => visit(Node::Open(tag.local_name().as_ref(), &tag)),
                Event::End(tag) => visit(Node::Close(tag.local_name().as_ref())),
                Event::Text(text) => visit(Node::Text(&text.decode()?)),
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", name.decode()?);
                    visit(Node::Text(&quick_xml::escape::unescape(&entity)?));
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
            buffer.clear();
        }
    }
}

/// Gathers a sheet's markup from its nodes.
#[derive(Default)]
struct SheetReader {
    sheet: SheetMarkup,
    /// The row and the column of the cell that is being read, or of the next one.
    row: usize,
    column: usize,
    is_shared_string: bool,
    in_value: bool,
    inline_text: RichText,
}

impl SheetReader {
    fn read(&mut self, node: &Node, rich_strings: &BTreeMap<usize, Rc<RichText>>) {
        match *node {
            Node::Open(b"row", row) => {
                self.row = row_of(&attribute(row, "r")).unwrap_or(self.row);
                self.column = 0;
                let is_in_a_group = !matches!(&*attribute(row, "outlineLevel"), "" | "0");
                if matches!(&*attribute(row, "hidden"), "1" | "true") && !is_in_a_group {
                    self.sheet.hidden_rows.insert(self.row);
                }
            }
            Node::Close(b"row") => self.row = self.row.saturating_add(1),
            Node::Open(b"c", cell) => {
                self.column = column_of(&attribute(cell, "r")).unwrap_or(self.column);
                self.is_shared_string = attribute(cell, "t") == "s";
            }
            Node::Close(b"c") => {
                let text = self.inline_text.take();
                self.keep(text);
                self.column = self.column.saturating_add(1);
            }
            Node::Open(b"v", _) => self.in_value = true,
            Node::Close(b"v") => self.in_value = false,
            Node::Text(index) if self.in_value && self.is_shared_string => {
                let index = index.trim().parse().ok();
                self.keep(index.and_then(|index| rich_strings.get(&index)).cloned());
            }
            _ => self.inline_text.read(node),
        }
    }

    fn keep(&mut self, text: Option<Rc<RichText>>) {
        // A sheet with more cells than that is refused when its values are read.
        if let Some(text) = text
            && self.sheet.rich_texts.len() <= MAX_CELLS
        {
            self.sheet.rich_texts.insert((self.row, self.column), text);
        }
    }
}

/// Gathers the rows of each filter that has a condition.
#[derive(Default)]
struct Filters {
    last: Option<RangeInclusive<usize>>,
    in_use: Vec<RangeInclusive<usize>>,
}

impl Filters {
    fn read(&mut self, node: &Node) {
        match *node {
            Node::Open(b"autoFilter", filter) => {
                let range = attribute(filter, "ref");
                let corners = range.split_once(':').unwrap_or((&range, &range));
                let rows = row_of(corners.0).zip(row_of(corners.1));
                self.last = rows.map(|(first, last)| first..=last);
            }
            Node::Open(b"filterColumn", _) => self.in_use.extend(self.last.take()),
            _ => {}
        }
    }
}

impl RichText {
    pub fn without_struck_parts(&self, is_cell_struck: bool) -> String {
        let parts = self.parts.iter();
        let standing = parts.filter(|(is_struck, _)| !is_struck.unwrap_or(is_cell_struck));
        // Excel writes a carriage return in this way.
        standing
            .map(|(_, text)| text.replace("_x000D_", ""))
            .collect()
    }

    fn read(&mut self, node: &Node) {
        match (node, self.parts.last_mut()) {
            (Node::Open(b"r", _), _) => self.parts.push((None, String::new())),
            (Node::Open(b"rPr", _), Some((is_struck, _))) => *is_struck = Some(false),
            (Node::Open(b"strike", strike), Some((is_struck, _))) => {
                *is_struck = Some(!matches!(&*attribute(strike, "val"), "0" | "false"));
            }
            (Node::Open(b"rPh", _), _) => self.in_furigana = true,
            (Node::Close(b"rPh"), _) => self.in_furigana = false,
            (Node::Open(b"t", _), _) => self.in_text = !self.in_furigana,
            (Node::Close(b"t"), _) => self.in_text = false,
            (Node::Text(text), Some((_, own))) if self.in_text => own.push_str(text),
            _ => {}
        }
    }

    /// Ends the text, and returns it if any of its parts has a font.
    fn take(&mut self) -> Option<Rc<Self>> {
        let text = std::mem::take(self);
        let has_fonts = text.parts.iter().any(|(is_struck, _)| is_struck.is_some());
        has_fonts.then(|| Rc::new(text))
    }
}

/// The value of an attribute, whatever its namespace. It is empty if the element has none.
fn attribute(element: &BytesStart, name: &str) -> String {
    let mut attributes = element.attributes().flatten();
    let found = attributes.find(|own| own.key.local_name().as_ref() == name.as_bytes());
    let raw = found.map(|own| String::from_utf8_lossy(&own.value).into_owned());
    let value = raw.and_then(|raw| Some(quick_xml::escape::unescape(&raw).ok()?.into_owned()));
    value.unwrap_or_default()
}

/// The row of a reference such as `B7` or `7`.
fn row_of(reference: &str) -> Option<usize> {
    let digits = reference.trim_start_matches(|letter: char| !letter.is_ascii_digit());
    digits.parse::<usize>().ok()?.checked_sub(1)
}

/// The column of a reference such as `AB7`.
fn column_of(reference: &str) -> Option<usize> {
    let letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(3);
    let number = letters.fold(0, |number, letter| {
        number * 26 + usize::from(letter - b'A') + 1
    });
    number.checked_sub(1)
}

/// The path in the archive of a target that is relative to a folder, or that begins with `/`.
fn resolve(folder: &str, target: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    if !target.starts_with('/') {
        parts.extend(folder.split('/'));
    }
    for part in target.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

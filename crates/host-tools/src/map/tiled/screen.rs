//! What the `tiled` crate gets to see of a file.
//!
//! That crate trusts its input: it inflates without a limit, reserves what a `tilecount` asks for,
//! recurses into any depth, and indexes past a short layer. It also refuses a whole map for a
//! detail such as a colour that is not set. So a file is checked first, with its lines at hand for
//! messages, and only what can bear on a ground is passed on.

use std::{collections::BTreeMap, fmt::Write};

use quick_xml::{
    Reader,
    escape::escape,
    events::{BytesStart, Event},
};
use thorp_core::terrain::LONGEST_SIDE;
use tiled::ChunkData;

use super::cells;
use crate::{
    map::{MapError, sides},
    text::{grouped, printable, quoted},
};

/// The crate keeps 16 bytes for each cell of each layer.
const MOST_CELLS: u64 = 1 << 26;
/// Layers, objects, tiles of tilesets and so on.
const MOST_ELEMENTS: u64 = 1 << 20;
/// The crate goes through them for each cell.
const MOST_TILESETS: usize = 1 << 10;
/// The crate copies a template into each object that uses it.
const MOST_COPIED_BYTES: u64 = 1 << 28;
const MOST_DEPTH: usize = 32;

type Result<T> = std::result::Result<T, MapError>;

/// The elements within `parent` that are passed on.
fn children(parent: &str) -> &'static [&'static str] {
    match parent {
        "map" => &["tileset", "layer", "objectgroup", "group"],
        "group" => &["layer", "objectgroup", "group", "properties"],
        "layer" => &["data", "properties"],
        "data" => &["chunk", "tile"],
        "chunk" | "tileset" => &["tile"],
        "objectgroup" => &["object", "properties"],
        "object" => &["properties", "ellipse", "capsule", "polygon", "polyline", "point", "text"],
        "tile" => &["properties"],
        "properties" => &["property"],
        "template" => &["tileset", "object"],
        _ => &[],
    }
}

const TEXTS: [&str; 11] = [
    "name",
    "type",
    "value",
    "source",
    "template",
    "orientation",
    "infinite",
    "objectalignment",
    "points",
    "encoding",
    "compression",
];
const WHOLE_NUMBERS: [&str; 5] = ["id", "gid", "firstgid", "tilewidth", "tileheight"];
const NUMBERS: [&str; 7] = ["x", "y", "width", "height", "rotation", "offsetx", "offsety"];

/// An element that has begun, with the attributes that are passed on.
struct Element {
    tag: &'static str,
    attributes: BTreeMap<&'static str, String>,
    /// Where it starts in the file.
    offset: usize,
    text: String,
}

impl Element {
    fn new(tag: &'static str, start: &BytesStart<'_>, offset: usize) -> Result<Self> {
        let mut attributes = BTreeMap::new();
        // The check for repeats takes quadratic time.
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(not_xml)?;
            // Tiled 1.9 wrote `class` for `type`.
            let key = if attribute.key.0 == b"class" { b"type" } else { attribute.key.0 };
            let mut known = TEXTS.into_iter().chain(WHOLE_NUMBERS).chain(NUMBERS);
            let Some(key) = known.find(|known| known.as_bytes() == key) else { continue };
            let value = attribute.unescape_value().map_err(not_xml)?;
            if WHOLE_NUMBERS.contains(&key) && value.parse::<u32>().is_err() {
                return Err(expected(tag, key, "a whole number", &value));
            } else if NUMBERS.contains(&key) && !value.parse().is_ok_and(f32::is_finite) {
                return Err(expected(tag, key, "a number", &value));
            } else if !value.is_empty() {
                attributes.insert(key, value.into_owned());
            }
        }
        Ok(Self { tag, attributes, offset, text: String::new() })
    }

    fn get(&self, key: &str) -> &str {
        self.attributes.get(key).map_or("", String::as_str)
    }

    fn whole<T: std::str::FromStr>(&self, key: &str) -> Result<T> {
        self.get(key).parse().map_err(|_| expected(self.tag, key, "a whole number", self.get(key)))
    }

    fn sides(&self) -> Result<[u64; 2]> {
        Ok(sides(self.whole("width")?, self.whole("height")?)?.map(u64::from))
    }

    fn write_start(&self, out: &mut String) {
        let _ = write!(out, "<{}", self.tag);
        for (key, value) in &self.attributes {
            let _ = write!(out, " {key}=\"{}\"", escape(value));
        }
        out.push('>');
    }
}

fn not_xml(error: impl std::fmt::Display) -> MapError {
    MapError::new(format_args!("not valid XML: {}", printable(&error.to_string())))
}

fn expected(tag: &str, key: &str, what: &str, found: &str) -> MapError {
    let found = if found.is_empty() { "nothing".into() } else { quoted(found) };
    MapError::new(format_args!("expected {what} as the `{key}` of <{tag}>, not {found}"))
}

fn within(limit: u64, count: u64, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(MapError::new(format_args!("a map has at most {} {what}", grouped(limit))))
}

/// What has been seen of a map and of the files that it refers to.
#[derive(Default)]
pub(super) struct Screen {
    first_ids: Vec<u32>,
    is_infinite: bool,
    cells: u64,
    elements: u64,
    uses_of_templates: u64,
    /// The elements of the file at hand that have not ended.
    open: Vec<Element>,
    out: String,
}

impl Screen {
    /// The global id of the first tile of each of the map's tilesets, which the crate keeps to
    /// itself.
    pub(super) fn first_ids(&self) -> &[u32] {
        &self.first_ids
    }

    /// What is passed on of a file. The map comes first.
    pub(super) fn pass(&mut self, text: &str) -> Result<String> {
        let mut reader = Reader::from_str(text);
        reader.expand_empty_elements(true).trim_text(true);
        loop {
            let mut offset = 0;
            match self.take_next(&mut reader, &mut offset) {
                Ok(true) => return Ok(std::mem::take(&mut self.out)),
                Ok(false) => {}
                Err(error) => {
                    let before = text.bytes().take(offset.max(1));
                    return Err(error.on_line(1 + before.filter(|&byte| byte == b'\n').count()));
                }
            }
        }
    }

    /// Says whether the root has ended. `offset` is set to what an error is about.
    fn take_next(&mut self, reader: &mut Reader<&[u8]>, offset: &mut usize) -> Result<bool> {
        let event = reader.read_event();
        *offset = reader.buffer_position();
        let text = match event.map_err(not_xml)? {
            Event::Start(start) => {
                if !self.start(&start, *offset)? {
                    let skipped = reader.read_to_end(start.name());
                    *offset = reader.buffer_position();
                    skipped.map_err(not_xml)?;
                }
                return Ok(false);
            }
            Event::End(_) => {
                let element = self.open.pop().ok_or_else(|| not_xml("an end without a start"))?;
                *offset = element.offset;
                return self.end(element).map(|()| self.open.is_empty());
            }
            Event::Eof => {
                return Err(match self.open.last() {
                    Some(open) => not_xml(format_args!("the file ends within <{}>", open.tag)),
                    None => MapError::new("is not XML; save it from Tiled as .tmx, .tsx or .tx"),
                });
            }
            Event::Text(text) => text,
            Event::CData(text) => text.escape().map_err(not_xml)?,
            _ => return Ok(false),
        };
        if let Some(open) = self.open.last_mut() {
            open.text.push_str(&text.unescape().map_err(not_xml)?);
        }
        Ok(false)
    }

    /// Says whether the element is to be read.
    fn start(&mut self, start: &BytesStart<'_>, offset: usize) -> Result<bool> {
        let parent = self.open.last().map(|parent| parent.tag);
        let known = match parent {
            Some(parent) => children(parent),
            None if self.elements == 0 => &["map"],
            None => &["tileset", "template"],
        };
        let Some(&tag) = known.iter().find(|tag| tag.as_bytes() == start.name().0) else {
            let found = quoted(&String::from_utf8_lossy(start.name().0));
            let problem = format!("expected a Tiled {}, not {found}", known.join(" or "));
            return if parent.is_some() { Ok(false) } else { Err(MapError::new(problem)) };
        };
        let mut element = Element::new(tag, start, offset)?;
        match (parent, tag) {
            (Some("data" | "chunk"), "tile") => return self.add_cell(&element).map(|()| false),
            (_, "property") => {
                let is_text = matches!(element.get("type"), "" | "string");
                if !is_text || !element.get("name").eq_ignore_ascii_case("ground") {
                    return Ok(false);
                }
                element.attributes.insert("name", "ground".into());
            }
            (_, "map") => self.start_map(&mut element)?,
            (_, "tileset") => self.start_tileset(&mut element, parent)?,
            (_, "tile") => _ = element.whole::<u32>("id")?,
            (Some("template"), "object") => _ = element.attributes.remove("template"),
            (_, "object") => {
                self.uses_of_templates += u64::from(!element.get("template").is_empty())
            }
            (_, "data") if element.get("encoding").is_empty() => {
                element.attributes.insert("encoding", "csv".into());
            }
            _ => {}
        }
        self.elements += 1;
        within(MOST_ELEMENTS, self.elements, "layers, objects and other elements")?;
        within(MOST_DEPTH as u64, self.open.len() as u64, "levels of groups and their contents")?;
        element.write_start(&mut self.out);
        // The crate would take an end tag of a reference for that of the map.
        if parent.is_some() && tag == "tileset" && !element.get("source").is_empty() {
            self.out.insert(self.out.len() - 1, '/');
            return Ok(false);
        }
        self.open.push(element);
        Ok(true)
    }

    fn start_map(&mut self, map: &mut Element) -> Result<()> {
        let orientation = map.get("orientation");
        if !["orthogonal", "isometric"].contains(&orientation) {
            return Err(expected("map", "orientation", "`orthogonal` or `isometric`", orientation));
        }
        for key in ["tilewidth", "tileheight"] {
            if map.whole::<u32>(key)? == 0 {
                return Err(expected("map", key, "a number of pixels above 0", "0"));
            }
        }
        self.is_infinite = map.get("infinite") == "1";
        if !self.is_infinite {
            map.sides()?;
        }
        map.attributes.insert("version", "1".into());
        Ok(())
    }

    fn start_tileset(&mut self, tileset: &mut Element, parent: Option<&str>) -> Result<()> {
        if parent == Some("map") {
            self.first_ids.push(tileset.whole("firstgid")?);
            within(MOST_TILESETS as u64, self.first_ids.len() as u64, "tilesets")?;
        }
        // Without its image, it has just the tiles that it lists.
        if tileset.get("source").is_empty() {
            for key in ["tilecount", "columns", "tilewidth", "tileheight"] {
                tileset.attributes.insert(key, "0".into());
            }
        }
        Ok(())
    }

    /// The oldest format has an element for each cell, and is passed on as CSV.
    fn add_cell(&mut self, cell: &Element) -> Result<()> {
        let id = if cell.get("gid").is_empty() { 0 } else { cell.whole::<u32>("gid")? };
        if let Some(Element { text, .. }) = self.open.last_mut() {
            let _ = write!(text, "{}{id}", if text.is_empty() { "" } else { "," });
        }
        Ok(())
    }

    fn end(&mut self, mut element: Element) -> Result<()> {
        match element.tag {
            "data" if self.is_infinite && element.text.is_empty() => {}
            "data" | "chunk" => {
                let layer = self.open.iter().rfind(|open| open.tag == "layer");
                let name = quoted(layer.map_or("", |layer| layer.get("name")));
                self.check_cells(&mut element).map_err(|error| {
                    MapError::new(format_args!("layer {name}: {}", error.problem))
                })?;
                self.out.push_str(&element.text);
            }
            "property" => self.out.push_str(&escape(&element.text)),
            "template" => {
                let copied = self.uses_of_templates * self.out.len() as u64;
                within(MOST_COPIED_BYTES, copied, "bytes of templates in its objects")?;
            }
            _ => {}
        }
        let _ = write!(self.out, "</{}>", element.tag);
        Ok(())
    }

    /// Of the `<data>` of a finite map, or a `<chunk>` of an infinite one.
    fn check_cells(&mut self, element: &mut Element) -> Result<()> {
        let mut text = std::mem::take(&mut element.text);
        let (frame, data) = match self.open.last() {
            Some(data) if self.is_infinite && data.tag == "data" => (&*element, data),
            Some(layer) if !self.is_infinite && layer.tag == "layer" => (layer, &*element),
            _ => return Err(MapError::new("expected chunks in an infinite map, and in no other")),
        };
        let sides = frame.sides()?;
        let mut cells = 1;
        for (key, side) in ["x", "y"].into_iter().zip(sides) {
            cells *= if self.is_infinite { kept_for(frame, key, side)? } else { side };
        }
        self.cells += cells;
        within(MOST_CELLS, self.cells, "tiles in all its layers together")?;
        match data.get("encoding") {
            "csv" => cells::check_csv(&text, sides)?,
            "base64" => {
                text.retain(|c| !c.is_ascii_whitespace());
                cells::check_base64(&text, data.get("compression"), sides)?;
            }
            other => return Err(expected("data", "encoding", "`csv` or `base64`", other)),
        }
        element.text = text;
        Ok(())
    }
}

/// The cells that the crate keeps along one side of a chunk, in whole chunks of its own.
fn kept_for(chunk: &Element, key: &str, side: u64) -> Result<u64> {
    let (start, step) = (chunk.whole::<i64>(key)?, i64::from(ChunkData::WIDTH));
    if start.unsigned_abs() > u64::from(LONGEST_SIDE) {
        let most = grouped(LONGEST_SIDE);
        let what = format!("at most {most} tiles from the origin");
        return Err(expected(chunk.tag, key, &what, chunk.get(key)));
    }
    Ok((start.rem_euclid(step) as u64 + side).next_multiple_of(step as u64))
}

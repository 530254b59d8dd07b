//! Reads YAML into a small tree of text that knows its lines.
//!
//! The tree is built from the parser's events, so depth and aliases are bounded as they come.

use std::collections::{BTreeSet, HashMap};

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{ImportError, MOST_BYTES, report::Place};
use crate::text::one_line;
use crate::text::{look_alike, with_plain_line_ends};

const DEEPEST: usize = 16;

/// The values and bytes of text that anchors and aliases may copy, in all.
const MOST_COPIED: usize = 1 << 20;

#[derive(Clone)]
pub(super) struct Node<'a> {
    pub(super) place: Place<'a>,
    pub(super) value: Value<'a>,
}

#[derive(Clone)]
pub(super) enum Value<'a> {
    Nothing,
    /// Any scalar, as it was written.
    Text(String),
    List(Vec<Node<'a>>),
    /// Each node has the line of its key.
    Map(Vec<(String, Node<'a>)>),
}

impl Value<'_> {
    /// Its values and bytes of text, and its levels.
    fn weight_and_depth(&self) -> (usize, usize) {
        let add = |(weight, depth): (usize, usize), (key, node): (&str, &Node<'_>)| {
            let (own_weight, own_depth) = node.value.weight_and_depth();
            (weight + key.len() + own_weight, depth.max(own_depth + 1))
        };
        match self {
            Self::Nothing => (1, 0),
            Self::Text(text) => (1 + text.len(), 0),
            Self::List(items) => items.iter().map(|item| ("", item)).fold((1, 1), add),
            Self::Map(entries) => {
                entries.iter().map(|(key, node)| (key.as_str(), node)).fold((1, 1), add)
            }
        }
    }
}

/// The documents of a file.
pub(super) fn read<'a>(file: &'a str, text: &str) -> Result<Vec<Node<'a>>, ImportError> {
    if text.len() as u64 > MOST_BYTES {
        let message = format!("the file is larger than {MOST_BYTES} bytes; split it into several");
        return Err(Place::top(file).error(message));
    }
    // Text copied from a web page has no-break spaces, which YAML does not take for blanks.
    let text = close_up_tuples(&with_plain_line_ends(text).replace(":\u{a0}", ": "));
    check_lines(file, &text)?;

    let mut reader = Reader {
        file,
        last_line: text.lines().count().max(1),
        parser: Parser::new_from_str(&text),
        anchors: HashMap::new(),
        copied: 0,
    };
    let mut documents = Vec::new();
    loop {
        match reader.next_event()? {
            (Event::StreamEnd, _) => return Ok(documents),
            (Event::DocumentStart(_), _) => documents.extend(reader.next_node(0)?),
            _ => {}
        }
    }
}

/// `<Size> (W: 8, H: 8)` is what people type, but YAML takes its `: ` for the end of a key.
fn close_up_tuples(text: &str) -> String {
    let mut closed = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('>') {
        closed.extend([before, ">"]);
        rest = after;
        let is_value = before.rsplit_once('<').is_some_and(|(key, tag)| {
            key.trim_end().ends_with(':') && tag.trim().chars().all(char::is_alphabetic)
        });
        if is_value && after.trim_start().starts_with('(') {
            let (tuple, after) = after.split_at(after.find([')', '\n']).unwrap_or(after.len()));
            let mut parts = tuple.split(':');
            closed.extend(parts.next());
            closed.extend(parts.flat_map(|part| [":", trim_blanks(part)]));
            rest = after;
        }
    }
    closed + rest
}

fn trim_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

fn check_lines(file: &str, text: &str) -> Result<(), ImportError> {
    for (line, text) in (1..).zip(text.lines()) {
        let place = Place { file, line };
        // The parser would take it for the end of the file.
        if text.contains('\0') {
            return Err(place.error("there is a NUL character here; a blueprint is YAML text"));
        }
        if text.starts_with("```") {
            return Err(place.error("this is a Markdown code fence, not YAML; remove the line"));
        }
    }
    Ok(())
}

/// A line that only seems to be indented, or to start with `- `. YAML takes it for a key, so the
/// error that follows is about something else.
pub(super) fn false_indentation(file: &str, text: &str) -> Option<ImportError> {
    (1..).zip(with_plain_line_ends(text).lines()).find_map(|(line, text)| {
        let first = text.trim_start_matches([' ', '-']).chars().next()?;
        Some(Place { file, line }.error(look_alike(first)?))
    })
}

fn too_deep(place: Place<'_>) -> ImportError {
    place.error(format!("this is nested too deeply; keep to {DEEPEST} levels"))
}

struct Reader<'a, 't> {
    file: &'a str,
    last_line: usize,
    parser: Parser<'t, StrInput<'t>>,
    anchors: HashMap<usize, Value<'a>>,
    copied: usize,
}

impl<'a, 't> Reader<'a, 't> {
    fn next_event(&mut self) -> Result<(Event<'t>, Place<'a>), ImportError> {
        let (file, last_line) = (self.file, self.last_line);
        let place = |line: usize| Place { file, line: line.clamp(1, last_line) };
        match self.parser.next_event() {
            None => Ok((Event::StreamEnd, place(last_line))),
            Some(Ok((event, span))) => Ok((event, place(span.start.line()))),
            Some(Err(error)) if error.info().contains("recursion limit") => {
                Err(too_deep(place(error.marker().line())))
            }
            Some(Err(error)) => Err(place(error.marker().line()).error(format!(
                "this is not valid YAML: {}; check the quotes, and indent with spaces",
                one_line(error.info())
            ))),
        }
    }

    /// The next value, or `None` at the end of the list or map that it would be in.
    fn next_node(&mut self, depth: usize) -> Result<Option<Node<'a>>, ImportError> {
        let (event, place) = self.next_event()?;
        if let Event::Scalar(.., Some(tag))
        | Event::SequenceStart(_, Some(tag))
        | Event::MappingStart(_, Some(tag)) = &event
            && !tag.is_yaml_core_schema()
        {
            return Err(place.error("blueprints have no YAML tags; remove the `!tag`"));
        }
        let (value, anchor) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == DEEPEST => {
                return Err(too_deep(place));
            }
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.next_node(depth + 1).transpose());
                (Value::List(items.collect::<Result<_, _>>()?), anchor)
            }
            Event::MappingStart(anchor, _) => (self.map(depth + 1)?, anchor),
            Event::Scalar(text, ScalarStyle::Plain, anchor, _)
                if matches!(&*text, "" | "~" | "null" | "Null" | "NULL") =>
            {
                (Value::Nothing, anchor)
            }
            Event::Scalar(text, _, anchor, _) => (Value::Text(text.into_owned()), anchor),
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).cloned();
                let value = value.ok_or_else(|| {
                    place.error("this alias stands inside the value that it names")
                })?;
                self.count_copy(&value, depth, place)?;
                (value, 0)
            }
            _ => return Ok(None),
        };
        // The parser numbers anchors from 1.
        if anchor > 0 {
            self.count_copy(&value, depth, place)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Some(Node { place, value }))
    }

    fn count_copy(
        &mut self,
        value: &Value<'a>,
        depth: usize,
        place: Place<'a>,
    ) -> Result<(), ImportError> {
        let (weight, own_depth) = value.weight_and_depth();
        self.copied += weight;
        if self.copied > MOST_COPIED {
            return Err(
                place.error("the aliases (`*name`) expand to too much; write the values out")
            );
        }
        if depth + own_depth > DEEPEST { Err(too_deep(place)) } else { Ok(()) }
    }

    fn map(&mut self, depth: usize) -> Result<Value<'a>, ImportError> {
        let (mut own, mut merged, mut keys) = (Vec::new(), Vec::new(), BTreeSet::new());
        while let Some(Node { place, value: key }) = self.next_node(depth)? {
            let Value::Text(key) = key else {
                return Err(place.error("this key is not text; write `key: value`"));
            };
            if !keys.insert(key.clone()) {
                return Err(
                    place.error("this key stands twice; keep one, or put `---` between blueprints")
                );
            }
            match (key.as_str(), self.next_node(depth)?.map_or(Value::Nothing, |node| node.value)) {
                ("<<", Value::Map(entries)) => merged = entries,
                (_, value) => own.push((key, Node { place, value })),
            }
        }
        own.extend(merged.into_iter().filter(|(key, _)| !keys.contains(key)));
        Ok(Value::Map(own))
    }
}

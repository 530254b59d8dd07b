//! Reads YAML into a small tree of text that knows its lines.
//!
//! The parser recurses, and copies what an alias names, so both are bounded before it runs.

use std::{collections::BTreeSet, thread};

use saphyr::{LoadableYamlNode, MarkedYaml, Scalar, YamlData};

use super::{
    ImportError, MOST_BYTES,
    report::{Place, one_line},
};

const DEEPEST: usize = 16;
const WIDEST_INDENT: usize = 128;
/// In a malformed `[: : :` the parser opens a level at each of these, past its own limit.
const OPENERS: [char; 3] = [':', '[', '{'];
const MOST_OPENERS: usize = 20_000;
const LEAST_STACK: usize = 4 << 20;
/// Generous even for a debug build. Only what is used becomes memory.
const STACK_PER_OPENER: usize = 8 << 10;
const MOST_ANCHORS: usize = 32;
/// Each anchor may copy the whole file.
const MOST_ANCHORED_BYTES: usize = 2 << 20;
const LONGEST_TEXT_WITH_ANCHORS: usize = 1000;

pub(super) struct Node<'a> {
    pub(super) place: Place<'a>,
    pub(super) value: Value<'a>,
}

pub(super) enum Value<'a> {
    Nothing,
    /// Any scalar, as it was written.
    Text(String),
    List(Vec<Node<'a>>),
    /// Each node has the line of its key.
    Map(Vec<(String, Node<'a>)>),
}

/// The documents of a file.
pub(super) fn read<'a>(file: &'a str, text: &str) -> Result<Vec<Node<'a>>, ImportError> {
    if text.len() as u64 > MOST_BYTES {
        let message = format!("the file is larger than {MOST_BYTES} bytes; split it into several");
        return Err(Place::top(file).error(message));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Text copied from a web page has no-break spaces, which YAML does not take for blanks.
    let text = close_up_tuples(&text.replace(":\u{a0}", ": "));
    let Counts { anchors, openers } = check_lines(file, &text)?;
    let parse = || {
        if anchors > 0 {
            // A trial with the aliases made plain text bounds what they can copy.
            load(file, &text.replace('*', "_"), LONGEST_TEXT_WITH_ANCHORS)?;
        }
        load(file, &text, usize::MAX)
    };
    // The parser gets a stack that holds the deepest reading of this text.
    let parser = thread::Builder::new().stack_size(LEAST_STACK + openers * STACK_PER_OPENER);
    let top = Place::top(file);
    thread::scope(|scope| match parser.spawn_scoped(scope, parse) {
        Ok(parser) => parser.join().map_err(|_| top.error("this is not valid YAML"))?,
        Err(error) => Err(top.error(format!("the YAML reader could not start: {error}"))),
    })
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

/// Upper bounds: what stands in comments and quotes counts too.
struct Counts {
    anchors: usize,
    openers: usize,
}

fn check_lines(file: &str, text: &str) -> Result<Counts, ImportError> {
    let most_anchors = MOST_ANCHORS.min(MOST_ANCHORED_BYTES / text.len().max(1));
    let (mut anchors, mut openers) = (0, 0);
    for (line, text) in (1..).zip(text.lines()) {
        let place = Place { file, line };
        // The parser would take it for the end of the file.
        if text.contains('\0') {
            return Err(place.error("there is a NUL character here; a blueprint is YAML text"));
        }
        if text.starts_with("```") {
            return Err(place.error("this is a Markdown code fence, not YAML; remove the line"));
        }
        if indent(text) > WIDEST_INDENT {
            return Err(too_deep(place));
        }
        openers += text.matches(OPENERS).count();
        if openers > MOST_OPENERS {
            return Err(place.error(format!(
                "this is nested too deeply or too long; keep a file to {MOST_OPENERS} keys and \
                 brackets"
            )));
        }
        let is_anchor = |&(at, _): &(usize, &str)| {
            !text[..at].ends_with(char::is_alphanumeric) && !text[at + 1..].starts_with(' ')
        };
        anchors += text.match_indices('&').filter(is_anchor).count();
        if anchors > most_anchors {
            return Err(place.error(format!(
                "there are more than {most_anchors} anchors (`&name`); write the values out"
            )));
        }
    }
    Ok(Counts { anchors, openers })
}

/// The column after the blanks and the `- `, `? ` and `: ` that open blocks. Blocks nest only by
/// moving right.
fn indent(line: &str) -> usize {
    let mut rest = trim_blanks(line);
    if rest.is_empty() || rest.starts_with('#') {
        return 0;
    }
    while let Some(after) =
        rest.strip_prefix(['-', '?', ':']).filter(|r| r.starts_with([' ', '\t']))
    {
        rest = trim_blanks(after);
    }
    line.len() - rest.len()
}

fn too_deep(place: Place<'_>) -> ImportError {
    place.error(format!(
        "this is nested too deeply; keep to {DEEPEST} levels and {WIDEST_INDENT} columns of indent"
    ))
}

fn load<'a>(file: &'a str, text: &str, longest_text: usize) -> Result<Vec<Node<'a>>, ImportError> {
    let documents = MarkedYaml::load_from_str(text).map_err(|error| {
        let line = error.marker().line().min(text.lines().count()).max(1);
        let place = Place { file, line };
        match error.info() {
            info if info.contains("recursion limit") => too_deep(place),
            info if info.contains("alias expansion") => {
                place.error("the aliases (`*name`) expand to too much; write the values out")
            }
            info if info.contains("duplicated key") => {
                place.error("this key stands twice; keep one, or put `---` between blueprints")
            }
            info => place.error(format!(
                "this is not valid YAML: {}; check the quotes, and indent with spaces",
                one_line(info)
            )),
        }
    })?;
    let source = Source { file, chars: text.chars().collect(), longest_text };
    let is_present = |document: &&MarkedYaml<'_>| !document.data.is_badvalue();
    documents.iter().filter(is_present).map(|document| source.node(document, 0)).collect()
}

struct Source<'a> {
    file: &'a str,
    /// The parser's positions count characters.
    chars: Vec<char>,
    longest_text: usize,
}

impl<'a> Source<'a> {
    fn node(&self, yaml: &MarkedYaml<'_>, depth: usize) -> Result<Node<'a>, ImportError> {
        let place = Place { file: self.file, line: yaml.span.start.line().max(1) };
        if depth > DEEPEST {
            return Err(too_deep(place));
        }
        let value = match &yaml.data {
            YamlData::Value(Scalar::Null) => Value::Nothing,
            YamlData::Value(Scalar::String(text)) => Value::Text(text.to_string()),
            YamlData::Value(Scalar::Boolean(value)) => self.as_written(yaml, value),
            YamlData::Value(Scalar::Integer(value)) => self.as_written(yaml, value),
            YamlData::Value(Scalar::FloatingPoint(value)) => self.as_written(yaml, value),
            YamlData::Sequence(items) => Value::List(
                items.iter().map(|item| self.node(item, depth + 1)).collect::<Result<_, _>>()?,
            ),
            YamlData::Mapping(entries) => self.map(entries.iter(), depth + 1)?,
            YamlData::Tagged(..) => {
                return Err(place.error("blueprints have no YAML tags; remove the `!tag`"));
            }
            _ => {
                return Err(place.error("this value cannot be read; write it without tag or alias"));
            }
        };
        if matches!(&value, Value::Text(text) if text.len() > self.longest_text) {
            return Err(place.error(format!(
                "in a file with anchors (`&name`), keep each text within {} bytes",
                self.longest_text
            )));
        }
        Ok(Node { place, value })
    }

    /// The parser has made a number of it, which loses digits. Only an alias has no text to go by.
    fn as_written(&self, yaml: &MarkedYaml<'_>, parsed: &dyn ToString) -> Value<'a> {
        let written = self.chars.get(yaml.span.start.index()..yaml.span.end.index());
        // The span starts at the value's anchor, if it has one.
        Value::Text(match written.and_then(|chars| chars.rsplit(|c| c.is_whitespace()).next()) {
            None | Some([] | ['*', ..]) => parsed.to_string(),
            Some(chars) => chars.iter().collect(),
        })
    }

    fn map<'y>(
        &self,
        entries: impl Iterator<Item = (&'y MarkedYaml<'y>, &'y MarkedYaml<'y>)>,
        depth: usize,
    ) -> Result<Value<'a>, ImportError> {
        let (mut own, mut merged) = (Vec::new(), Vec::new());
        for (key, value) in entries {
            let Node { place, value: key } = self.node(key, depth)?;
            let Value::Text(key) = key else {
                return Err(place.error("this key is not text; write `key: value`"));
            };
            match (key.as_str(), self.node(value, depth)?.value) {
                ("<<", Value::Map(entries)) => merged = entries,
                (_, value) => own.push((key, Node { place, value })),
            }
        }
        if !merged.is_empty() {
            let keys: BTreeSet<_> = own.iter().map(|(key, _)| key).collect();
            merged.retain(|(key, _)| !keys.contains(key));
            own.append(&mut merged);
        }
        Ok(Value::Map(own))
    }
}

//! Cuts a long TOML text into pieces that are parsed one at a time.
//!
//! The `toml` crate takes up to 230 bytes for each byte that it parses, before anything can be
//! checked. Only the lists of things and commands can be long, so their entries become pieces of
//! their own, and no piece may outgrow the fullest tables. What is left out of a piece becomes
//! blanks, so that the rest keeps its offsets.

use std::{
    borrow::Cow,
    collections::{HashSet, VecDeque},
    iter::repeat_n,
};

use toml_parser::{
    Source,
    lexer::{
        Lexer, Token,
        TokenKind::{self, *},
    },
};

/// The keys whose entries are cut out.
pub(super) const LISTS: [&str; 5] = ["agents", "nodes", "stores", "zones", "commands"];

/// The keys that list names. A name may be repeated there without end, and to no effect.
const NAME_SETS: [&str; 5] = ["items", "buffs", "recipes", "hauls", "builds"];

/// A text of up to so many bytes costs little whatever it holds, and stays whole.
const LONGEST_UNCUT: usize = 1 << 17;

/// The most keys, values and signs of a piece. A test fills the tables in every way within it.
const MOST_TOKENS: usize = 1 << 19;

/// The place of `key` among the [`LISTS`].
pub(super) fn list_number(key: &str) -> Option<usize> {
    LISTS.iter().position(|&list| list == key)
}

/// Whether `text` has more keys, values and signs than a piece may have.
pub(crate) fn is_too_long_to_parse(text: &str) -> bool {
    Source::new(text).lex().nth(MOST_TOKENS).is_some()
}

/// A text in its pieces.
#[derive(Default)]
pub(super) struct Outline<'t> {
    /// All but the tails. With the first entry of each list left in, the parser still sees a list
    /// that is defined twice.
    pub(super) head: Cow<'t, str>,
    pub(super) tails: [Tail; LISTS.len()],
    /// Where the cutting gave up, if it did.
    pub(super) overflow: Option<Overflow>,
}

/// A piece that grew too long.
pub(super) struct Overflow {
    /// The list whose last entry it is, or none for the head.
    pub(super) list: Option<usize>,
    /// The key at the top of the document that was being read.
    pub(super) key: String,
    pub(super) offset: usize,
}

/// The entries of a list after its first, each as a list of one: `[{ … }]` or `[[agents]] …`.
#[derive(Default)]
pub(super) struct Tail {
    pub(super) is_inline: bool,
    texts: String,
    /// Where each starts, in `texts` and in the whole text.
    starts: Vec<[u32; 2]>,
    tokens_of_last: usize,
}

impl Tail {
    pub(super) fn len(&self) -> usize {
        self.starts.len()
    }

    /// The text of an entry, and its offset in the whole text.
    pub(super) fn entry(&self, index: usize) -> (&str, usize) {
        let [from, offset] = self.starts[index];
        let to = self.starts.get(index + 1).map_or(self.texts.len(), |&[to, _]| to as usize);
        (&self.texts[from as usize..to], offset as usize)
    }

    fn start_entry(&mut self, offset: usize) {
        self.starts.push([self.texts.len() as u32, offset as u32]);
        self.tokens_of_last = 0;
    }
}

impl<'t> Outline<'t> {
    /// Of a document, whose length is within the limit of a file.
    pub(super) fn of_document(text: &'t str) -> Self {
        Self::cut(text, Cutter::document)
    }

    /// Of the value for the key with these parts.
    pub(super) fn of_value(key: &[String], text: &'t str) -> Self {
        Self::cut(text, |cutter| {
            match key {
                [only] if let Some(list) = list_number(only) => cutter.inline_list(list)?,
                [.., last] if NAME_SETS.contains(&last.as_str()) => cutter.name_set()?,
                _ => {}
            }
            while cutter.kind(0) != Eof {
                cutter.keep_next_value()?;
            }
            Ok(())
        })
    }

    fn cut(text: &'t str, read: impl FnOnce(&mut Cutter<'t>) -> Cut) -> Self {
        if text.len() <= LONGEST_UNCUT {
            return Self { head: text.into(), ..Self::default() };
        }
        let source = Source::new(text);
        let mut cutter = Cutter {
            tokens: Tokens { source, lexer: source.lex(), ahead: VecDeque::new(), last: Eof },
            outline: Self::default(),
            tokens_of_head: 0,
            list: None,
            top_key: "".into(),
        };
        let overflow = read(&mut cutter).err();
        Self { overflow, ..cutter.outline }
    }
}

/// The tokens of a text without blanks, comments and empty lines.
struct Tokens<'t> {
    source: Source<'t>,
    lexer: Lexer<'t>,
    ahead: VecDeque<Token>,
    last: TokenKind,
}

impl<'t> Tokens<'t> {
    fn peek(&mut self, ahead: usize) -> Option<Token> {
        while self.ahead.len() <= ahead {
            let token = self.lexer.next()?;
            let matters = match token.kind() {
                Whitespace | Eof => false,
                Newline => self.last != Newline,
                // The parser is to refuse it.
                Comment => self.text(token).contains(|c: char| c.is_ascii_control() && c != '\t'),
                _ => true,
            };
            if matters {
                self.last = token.kind();
                self.ahead.push_back(token);
            }
        }
        Some(self.ahead[ahead])
    }

    fn next(&mut self) -> Option<Token> {
        self.peek(0).and_then(|_| self.ahead.pop_front())
    }

    fn text(&self, token: Token) -> &'t str {
        &self.source.input()[token.span().start()..token.span().end()]
    }

    /// A bare word, or what a string says.
    fn word(&mut self, ahead: usize) -> Cow<'t, str> {
        let mut word = Cow::Borrowed("");
        match self.peek(ahead) {
            Some(token) if token.kind().encoding().is_none() => word = self.text(token).into(),
            Some(token) => {
                _ = self.source.get(token).map(|raw| raw.decode_scalar(&mut word, &mut ()));
            }
            None => {}
        }
        word
    }
}

type Cut = Result<(), Overflow>;

/// It refuses no syntax: a mistake lands in some piece, where the parser finds it.
struct Cutter<'t> {
    tokens: Tokens<'t>,
    outline: Outline<'t>,
    tokens_of_head: usize,
    /// The list whose last entry takes the next token, or none for the head.
    list: Option<usize>,
    top_key: Cow<'t, str>,
}

impl Cutter<'_> {
    fn kind(&mut self, ahead: usize) -> TokenKind {
        self.tokens.peek(ahead).map_or(Eof, |token| token.kind())
    }

    fn offset(&mut self) -> usize {
        self.tokens.peek(0).map_or(0, |token| token.span().start())
    }

    fn document(&mut self) -> Cut {
        while !matches!(self.kind(0), LeftSquareBracket | Eof) {
            self.top_key = self.tokens.word(0);
            if let (Some(list), Equals) = (list_number(&self.top_key), self.kind(1)) {
                self.keep()?;
                self.keep()?;
                self.inline_list(list)?;
            }
            self.keep_line()?;
        }
        let mut has_begun = [false; LISTS.len()];
        while self.kind(0) != Eof {
            if self.kind(0) == LeftSquareBracket {
                self.turn_to_header(&mut has_begun);
            }
            self.keep_line()?;
        }
        Ok(())
    }

    /// `[[agents]]` starts an entry, and `[agents.pockets]` goes on with the last, from anywhere.
    fn turn_to_header(&mut self, has_begun: &mut [bool]) {
        let is_double = self.kind(1) == LeftSquareBracket;
        self.top_key = self.tokens.word(if is_double { 2 } else { 1 });
        let list = list_number(&self.top_key).filter(|&list| !self.outline.tails[list].is_inline);
        if let Some(list) = list
            && is_double
            && self.kind(3) == RightSquareBracket
            && std::mem::replace(&mut has_begun[list], true)
        {
            let offset = self.offset();
            self.outline.tails[list].start_entry(offset);
        }
        self.list = list.filter(|&list| self.outline.tails[list].len() > 0);
    }

    fn inline_list(&mut self, list: usize) -> Cut {
        if self.kind(0) != LeftSquareBracket {
            return Ok(());
        }
        self.outline.tails[list].is_inline = true;
        self.keep()?;
        self.keep_element()?;
        while !matches!(self.kind_past_line_end(), RightSquareBracket | Eof) {
            let offset = self.offset();
            self.outline.tails[list].start_entry(offset - 1);
            self.outline.tails[list].texts.push('[');
            self.list = Some(list);
            self.keep_element()?;
            self.outline.tails[list].texts.push(']');
        }
        self.list = None;
        Ok(())
    }

    /// Keeps the start of a list of names, without the repeats.
    fn name_set(&mut self) -> Cut {
        if self.kind(0) != LeftSquareBracket {
            return Ok(());
        }
        self.keep()?;
        let mut names = HashSet::new();
        while self.kind_past_line_end().encoding().is_some() {
            let comma = if self.kind(1) == Newline { 2 } else { 1 };
            if self.kind(comma) != Comma {
                break;
            } else if names.insert(self.tokens.word(0)) {
                (0..=comma).try_for_each(|_| self.keep())?;
            } else {
                self.tokens.ahead.drain(..=comma);
            }
        }
        Ok(())
    }

    /// In a list, where a line's end means nothing.
    fn kind_past_line_end(&mut self) -> TokenKind {
        if self.kind(0) == Newline {
            self.tokens.next();
        }
        self.kind(0)
    }

    fn keep_line(&mut self) -> Cut {
        while !matches!(self.kind(0), Newline | Eof) {
            self.keep_next_value()?;
        }
        self.keep()
    }

    /// An element of a list, with its comma.
    fn keep_element(&mut self) -> Cut {
        while !matches!(self.kind(0), Comma | RightSquareBracket | Eof) {
            self.keep_next_value()?;
        }
        if self.kind(0) == Comma { self.keep() } else { Ok(()) }
    }

    /// One token, or a bracket with all that it holds.
    fn keep_next_value(&mut self) -> Cut {
        let mut depth = 0_usize;
        loop {
            match self.kind(0) {
                Eof => return Ok(()),
                LeftSquareBracket | LeftCurlyBracket => depth += 1,
                RightSquareBracket | RightCurlyBracket => depth = depth.saturating_sub(1),
                _ if self.kind(1) == Equals
                    && self.kind(2) == LeftSquareBracket
                    && NAME_SETS.contains(&&*self.tokens.word(0)) =>
                {
                    self.keep()?;
                    self.keep()?;
                    self.name_set()?;
                    depth += 1;
                    continue;
                }
                _ => {}
            }
            self.keep()?;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Adds the next token to the piece at hand.
    fn keep(&mut self) -> Cut {
        let Some(token) = self.tokens.next() else { return Ok(()) };
        let (text, count, [from, start]) = match self.list {
            None => (self.outline.head.to_mut(), &mut self.tokens_of_head, [0, 0]),
            Some(list) => {
                let Tail { texts, starts, tokens_of_last, .. } = &mut self.outline.tails[list];
                (texts, tokens_of_last, starts[starts.len() - 1].map(|at| at as usize))
            }
        };
        let offset = token.span().start();
        text.extend(repeat_n(' ', (offset - start) - (text.len() - from)));
        text.push_str(self.tokens.text(token));
        *count += usize::from(token.kind() != Newline);
        if *count > MOST_TOKENS {
            return Err(Overflow { list: self.list, key: self.top_key.to_string(), offset });
        }
        Ok(())
    }
}

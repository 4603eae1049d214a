//! Reads the text of a query. It knows no grammar.

use crate::error::Problem;
use ichor_runtime::Span;
use ichor_runtime::internal::bytes::{byte_of, encode, stand_in};

/// How deep patterns may nest. Reading, compiling and matching each recurse that far.
const DEEPEST: usize = 64;

type Result<T> = std::result::Result<T, Problem>;

/// A name or the contents of a string, and where it is written.
#[derive(Clone)]
pub(crate) struct Word {
    /// In a string, a byte from `\x80` up is its [`stand_in`], as it is in a grammar.
    pub text: String,
    pub span: Span,
}

impl Word {
    /// The bytes that a string stands for.
    pub fn bytes(&self) -> Vec<u8> {
        encode(&self.text)
    }

    /// A string with its `\xHH` escapes written out again, as a regex needs them.
    pub fn with_byte_escapes(&self) -> String {
        let spelled = |it| byte_of(it).map_or_else(|| it.into(), |byte| format!("\\x{byte:02X}"));
        self.text.chars().map(spelled).collect()
    }
}

/// One outermost pattern, with the predicates that stand in it or after it.
pub(crate) struct Written {
    pub item: Item,
    pub predicates: Vec<Call>,
}

/// `label: form quantifier @captures`
pub(crate) struct Item {
    pub span: Span,
    pub label: Option<Word>,
    pub form: Form,
    pub may_be_absent: bool,
    pub may_repeat: bool,
    pub captures: Vec<Word>,
}

pub(crate) enum Form {
    /// `_`
    Any,
    /// `"text"`
    Text(Word),
    /// `(name children !absent)`
    Node { name: Word, children: Sequence, absent: Vec<Word> },
    /// `[a b]`
    Choice(Vec<Item>),
    /// `((a) (b))`
    Group(Sequence),
}

/// Patterns for siblings.
#[derive(Default)]
pub(crate) struct Sequence {
    /// Each with whether a `.` stands before it.
    pub items: Vec<(bool, Item)>,
    /// Where a `.` stands after the last.
    pub last_anchor: Option<Span>,
}

/// `(#name arguments)`
pub(crate) struct Call {
    pub name: Word,
    pub arguments: Vec<Argument>,
}

pub(crate) enum Argument {
    Capture(Word),
    Text(Word),
}

pub(crate) fn read(text: &str) -> Result<Vec<Written>> {
    if u32::try_from(text.len()).is_err() {
        return Err(Problem::new(Span::default(), "the query is longer than 4 GiB"));
    }
    let rest = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut reader = Reader { text, rest, predicates: Vec::new(), depth: 0 };
    let mut patterns = Vec::new();
    while reader.peek().is_some() {
        let item = reader.item()?;
        while reader.is_at_predicate() {
            reader.predicate()?;
        }
        patterns.push(Written { item, predicates: std::mem::take(&mut reader.predicates) });
    }
    Ok(patterns)
}

struct Reader<'q> {
    text: &'q str,
    rest: &'q str,
    /// Those of the outermost pattern that is being read.
    predicates: Vec<Call>,
    depth: usize,
}

impl Reader<'_> {
    fn item(&mut self) -> Result<Item> {
        self.peek();
        let (start, mut word) = (self.offset(), self.name());
        let label = word.take_if(|_| self.eat(':'));
        let form = match word.or_else(|| self.name()) {
            Some(word) if word.text == "_" => Form::Any,
            Some(Word { text, span }) => {
                let help = format!("write `({text})` for a node, or `\"{text}\"` for a keyword");
                return Err(Problem::new(span, "a name cannot stand alone").help(help));
            }
            None => self.nested_form()?,
        };
        let span = Span::new(start, self.offset());
        let mut item = Item {
            span,
            label,
            form,
            may_be_absent: false,
            may_repeat: false,
            captures: Vec::new(),
        };
        loop {
            match self.peek() {
                Some('@') => item.captures.push(self.capture()?),
                Some(quantifier @ ('?' | '*' | '+')) => {
                    self.eat(quantifier);
                    item.may_be_absent |= quantifier != '+';
                    item.may_repeat |= quantifier != '?';
                }
                _ => return Ok(item),
            }
        }
    }

    fn nested_form(&mut self) -> Result<Form> {
        if self.depth == DEEPEST {
            return Err(Problem::new(
                self.here(),
                format!("patterns nest more than {DEEPEST} deep"),
            ));
        }
        self.depth += 1;
        let form = self.form();
        self.depth -= 1;
        form
    }

    fn form(&mut self) -> Result<Form> {
        let opening = self.here();
        if self.peek() == Some('"') {
            return self.string().map(Form::Text);
        } else if self.is_at_predicate() {
            return Err(Problem::new(opening, "a predicate needs a pattern before it"));
        } else if self.eat('[') {
            let mut items = vec![self.item()?];
            while !self.closes(']', opening)? {
                items.push(self.item()?);
            }
            return Ok(Form::Choice(items));
        } else if !self.eat('(') {
            return Err(self.expected("a pattern"));
        }
        // A group may begin with a label.
        let (before, mut name) = (self.rest, self.name());
        if name.take_if(|_| self.peek() == Some(':')).is_some() {
            self.rest = before;
        }
        let (mut children, mut absent) = (Sequence::default(), Vec::new());
        while !self.closes(')', opening)? {
            let here = self.here();
            if self.is_at_predicate() {
                self.predicate()?;
            } else if self.eat('.') {
                children.last_anchor = Some(here);
            } else if name.is_some() && self.eat('!') {
                absent.push(self.name().ok_or_else(|| self.expected("a label"))?);
            } else {
                children.items.push((children.last_anchor.take().is_some(), self.item()?));
            }
        }
        let outer_anchor = children.items.first().filter(|it| it.0).map(|it| it.1.span);
        match (name, children.last_anchor.or(outer_anchor)) {
            (Some(name), _) => Ok(Form::Node { name, children, absent }),
            (None, _) if children.items.is_empty() => {
                Err(Problem::new(opening, "this group is empty"))
            }
            (None, Some(span)) => {
                Err(Problem::new(span, "in a group, a `.` stands between two patterns"))
            }
            (None, None) => Ok(Form::Group(children)),
        }
    }

    fn is_at_predicate(&mut self) -> bool {
        self.peek() == Some('(') && self.rest[1..].trim_start().starts_with('#')
    }

    fn predicate(&mut self) -> Result<()> {
        let opening = self.here();
        self.eat('(');
        let name = self.run(|it| it.is_alphanumeric() || "#-_?!".contains(it));
        let mut call =
            Call { name: name.ok_or_else(|| self.expected("a predicate"))?, arguments: Vec::new() };
        while !self.closes(')', opening)? {
            call.arguments.push(match self.peek() {
                Some('@') => Argument::Capture(self.capture()?),
                Some('"') => Argument::Text(self.string()?),
                _ => Argument::Text(
                    self.run(is_in_capture)
                        .ok_or_else(|| self.expected("a capture or a string"))?,
                ),
            });
        }
        self.predicates.push(call);
        Ok(())
    }

    fn capture(&mut self) -> Result<Word> {
        self.eat('@');
        let name = self.rest.starts_with(is_in_capture).then(|| self.run(is_in_capture));
        name.flatten().ok_or_else(|| self.expected("a name directly after `@`"))
    }

    /// A string as trees print it. A `\` before any other character stays, as a regex needs it.
    fn string(&mut self) -> Result<Word> {
        let (opening, mut text) = (self.here(), String::new());
        let mut characters = self.rest[1..].chars();
        loop {
            let character = characters.next().filter(|it| !matches!(it, '\n' | '\r'));
            match character.ok_or_else(|| Problem::new(opening, "this string is not closed"))? {
                '"' => break,
                '\\' => {
                    let (escaped, length) = escape(characters.as_str()).unwrap_or(('\\', 0));
                    characters = characters.as_str()[length..].chars();
                    text.push(escaped);
                }
                other => text.push(other),
            }
        }
        self.rest = characters.as_str();
        Ok(Word { text, span: Span::new(opening.start, self.offset()) })
    }

    /// The name of a kind or a label, which in some notations may hold signs. A `\` keeps one from ending it.
    fn name(&mut self) -> Option<Word> {
        self.peek().filter(|&first| first != '.')?;
        let (start, mut text) = (self.offset(), String::new());
        loop {
            let mut characters = self.rest.chars();
            let (first, second) = (characters.next(), characters.clone().next());
            match (first, second) {
                (Some('\\'), Some(next)) if ends_name(next) => text.extend(characters.next()),
                (Some(first), _) if !ends_name(first) => text.push(first),
                _ => break,
            }
            self.rest = characters.as_str();
        }
        Some(Word { text, span: Span::new(start, self.offset()) }).filter(|it| !it.text.is_empty())
    }

    fn run(&mut self, belongs: impl Fn(char) -> bool) -> Option<Word> {
        self.peek();
        let (start, rest) = (self.offset(), self.rest.trim_start_matches(belongs));
        let text = self.rest[..self.rest.len() - rest.len()].to_owned();
        self.rest = rest;
        Some(Word { text, span: Span::new(start, self.offset()) }).filter(|it| !it.text.is_empty())
    }

    fn closes(&mut self, closer: char, opening: Span) -> Result<bool> {
        match self.peek() {
            Some(_) => Ok(self.eat(closer)),
            None => {
                Err(Problem::new(opening, "this is not closed").help(format!("add `{closer}`")))
            }
        }
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_there = self.peek() == Some(wanted);
        if is_there {
            self.rest = &self.rest[1..];
        }
        is_there
    }

    /// The next character, after blanks and comments.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start();
            if !self.rest.starts_with(';') {
                return self.rest.chars().next();
            }
            self.rest = self.rest.trim_start_matches(|it| it != '\n' && it != '\r');
        }
    }

    fn offset(&self) -> u32 {
        (self.text.len() - self.rest.len()) as u32
    }

    /// The place of the next character.
    fn here(&mut self) -> Span {
        let length = self.peek().map_or(0, char::len_utf8);
        Span::new(self.offset(), self.offset() + length as u32)
    }

    fn expected(&mut self, what: &str) -> Problem {
        let found = self.peek().map_or("the end".into(), |character| format!("`{character}`"));
        Problem::new(self.here(), format!("expected {what}, found {found}"))
    }
}

fn ends_name(character: char) -> bool {
    character.is_whitespace() || "()[]\"@:;!?*+#".contains(character)
}

/// A name as a query has to spell it.
pub(crate) fn spelled(name: &str) -> String {
    name.chars().flat_map(|it| ends_name(it).then_some('\\').into_iter().chain([it])).collect()
}

fn is_in_capture(character: char) -> bool {
    character.is_alphanumeric() || "-_.".contains(character)
}

/// The character of the escape that follows a `\`, and its length.
fn escape(text: &str) -> Option<(char, usize)> {
    Some(match text.chars().next()? {
        'n' => ('\n', 1),
        'r' => ('\r', 1),
        't' => ('\t', 1),
        '0' => ('\0', 1),
        'u' => (char::from_u32(u32::from_str_radix(text.get(1..5)?, 16).ok()?)?, 5),
        'x' => {
            (stand_in(u8::from_str_radix(text.get(1..3)?, 16).ok().filter(|it| !it.is_ascii())?), 3)
        }
        itself @ ('"' | '\\') => (itself, 1),
        _ => return None,
    })
}

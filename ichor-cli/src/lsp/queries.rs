//! Colours and an outline from a file of queries, whose captures have tree-sitter's usual names.

use super::protocol::{Colour, Symbol};
use ichor_query::{Query, SearchError};
use ichor_runtime::Node;
use std::cmp::Reverse;
use std::ops::Range;

/// The colour of each capture name. A longer name, such as `function.call`, has that of the longest
/// of these that it begins with.
const COLOURS: &[(&str, Option<Colour>)] = &[
    ("attribute", Some(Colour::Decorator)),
    ("boolean", Some(Colour::Keyword)),
    ("character", Some(Colour::String)),
    ("comment", Some(Colour::Comment)),
    ("constant", Some(Colour::EnumMember)),
    ("constructor", Some(Colour::Type)),
    ("function", Some(Colour::Function)),
    ("function.macro", Some(Colour::Macro)),
    ("function.method", Some(Colour::Method)),
    ("keyword", Some(Colour::Keyword)),
    ("label", Some(Colour::Namespace)),
    ("module", Some(Colour::Namespace)),
    ("none", None),
    ("number", Some(Colour::Number)),
    ("operator", Some(Colour::Operator)),
    ("property", Some(Colour::Property)),
    ("string", Some(Colour::String)),
    ("string.regexp", Some(Colour::Regexp)),
    ("tag", Some(Colour::Type)),
    ("type", Some(Colour::Type)),
    ("variable", Some(Colour::Variable)),
    ("variable.member", Some(Colour::Property)),
    ("variable.parameter", Some(Colour::Parameter)),
];

/// The protocol's `SymbolKind` for each word after `definition.`.
const SYMBOL_KINDS: &[(&str, u8)] = &[
    ("module", 2),
    ("class", 5),
    ("type", 5),
    ("method", 6),
    ("property", 7),
    ("field", 8),
    ("enum", 10),
    ("interface", 11),
    ("function", 12),
    ("macro", 12),
    ("constant", 14),
    ("struct", 23),
];
const VARIABLE: u8 = 13;

/// What a capture name is for.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// `None` takes a colour away.
    Colour(Option<Colour>),
    Definition(u8),
    /// The name of a definition.
    Name,
    Other,
}

impl Use {
    fn of(name: &str) -> Self {
        if let Some(word) = name.strip_prefix("definition.") {
            let kind = SYMBOL_KINDS.iter().find(|(known, _)| *known == word);
            return Self::Definition(kind.map_or(VARIABLE, |(_, kind)| *kind));
        }
        let begins = |known: &str| {
            name.strip_prefix(known).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        match COLOURS.iter().rfind(|(known, _)| begins(known)) {
            Some(&(_, colour)) => Self::Colour(colour),
            None if name == "name" => Self::Name,
            None => Self::Other,
        }
    }
}

pub struct Queries {
    query: Query,
    /// By the index of each capture name.
    uses: Vec<Use>,
}

impl Queries {
    pub fn new(query: Query) -> Self {
        Self { uses: query.capture_names().iter().map(|name| Use::of(name)).collect(), query }
    }

    /// The colours of `range`, in order and without overlap. `guesses` fill what no capture covers.
    ///
    /// An inner capture wins over an outer one, and of two with one span, that of the later pattern.
    pub fn colours(
        &self,
        root: Node,
        range: Range<usize>,
        guesses: Vec<(Range<usize>, Colour)>,
    ) -> Result<Vec<(Range<usize>, Colour)>, SearchError> {
        // A comment keeps its colour inside a captured node.
        let (comments, guesses): (Vec<_>, Vec<_>) =
            guesses.into_iter().partition(|it| it.1 == Colour::Comment);
        let mut layers: Vec<_> =
            comments.into_iter().map(|(range, colour)| (range, None, Some(colour))).collect();
        self.query.for_each(root, range.clone(), |found| {
            for capture in &found.captures {
                let span = capture.element.span().range();
                if let Use::Colour(colour) = self.uses[capture.index]
                    && span.start < range.end
                    && range.start < span.end
                {
                    layers.push((span, Some(found.pattern), colour));
                }
            }
        })?;
        layers.sort_by_key(|(range, pattern, _)| (range.start, Reverse(range.end), *pattern));
        let painted = flatten(layers.into_iter().map(|(range, _, colour)| (range, colour)));

        let is_covered = |guess: &Range<usize>| {
            let next = painted.get(painted.partition_point(|(range, _)| range.end <= guess.start));
            next.is_some_and(|(range, _)| range.start < guess.end)
        };
        let mut colours: Vec<_> =
            guesses.into_iter().filter(|(range, _)| !is_covered(range)).collect();
        colours.extend(painted.into_iter().filter_map(|(range, colour)| Some((range, colour?))));
        colours.sort_by_key(|(range, _)| range.start);
        Ok(colours)
    }

    /// Each match that has a `@name` and a `@definition.…`, in order. Of several for one name, the
    /// last pattern counts.
    pub fn outline<'t>(&'t self, root: Node<'t, 't>) -> Result<Vec<Symbol<'t>>, SearchError> {
        let mut symbols = Vec::new();
        self.query.for_each(root, 0..usize::MAX, |found| {
            let mut captures = found.captures.iter().map(|it| (self.uses[it.index], it.element));
            let name = captures
                .clone()
                .find(|(it, name)| *it == Use::Name && !name.text().trim().is_empty());
            let definition = captures.find_map(|(it, element)| match it {
                Use::Definition(kind) => Some((kind, element.span().range())),
                _ => None,
            });
            if let (Some((_, name)), Some((kind, extent))) = (name, definition) {
                // The protocol wants the name inside the extent.
                let name_range = name.span().range();
                let extent = extent.start.min(name_range.start)..extent.end.max(name_range.end);
                symbols
                    .push((found.pattern, Symbol { name: name.text(), kind, extent, name_range }));
            }
        })?;
        symbols.sort_by_key(|(pattern, symbol)| (symbol.name_range.start, Reverse(*pattern)));
        symbols.dedup_by_key(|(_, symbol)| symbol.name_range.start);
        symbols.sort_by_key(|(_, symbol)| (symbol.extent.start, Reverse(symbol.extent.end)));
        Ok(symbols.into_iter().map(|(_, symbol)| symbol).collect())
    }
}

/// Cuts ranges that nest, outer ones first, into pieces that each have the value of the innermost.
fn flatten<T: Copy>(layers: impl Iterator<Item = (Range<usize>, T)>) -> Vec<(Range<usize>, T)> {
    let (mut pieces, mut open, mut reached) = (Vec::new(), Vec::<(usize, T)>::new(), 0);
    for layer in layers.map(Some).chain([None]) {
        let start = layer.as_ref().map_or(usize::MAX, |(range, _)| range.start);
        while let Some(&(end, value)) = open.last() {
            pieces.extend(
                Some((reached..end.min(start), value)).filter(|(range, _)| !range.is_empty()),
            );
            reached = reached.max(end.min(start));
            if open.pop_if(|_| end <= start).is_none() {
                break;
            }
        }
        reached = start;
        open.extend(layer.map(|(range, value)| (range.end, value)));
    }
    pieces
}

//! Names the functions and constants of a generated fast path, and collects those that it uses.

use super::Constant;
use crate::fast::{FastPlan, Origin, ProcedureId, Set};
use crate::front::model::Model;
use ichor_ir::{CharSet, SharedSort};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::plan::{KindId, ModeId, NameId, RuleId, TokenKind};
use indexmap::{IndexMap, IndexSet};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

/// What a symbol stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Meaning {
    Procedure(ProcedureId),
    Token(usize),
    Tag(Tag),
    Label(NameId),
    Level(RuleId, u16),
    Run(Set),
    Class(CharSet),
    Quick(ModeId),
    Kinds(Set),
}

/// Each name has a prefix by its sort, so none is a Rust keyword or one of the runtime's.
pub(super) struct Symbols<'m> {
    model: &'m Model,
    names: IndexMap<Meaning, Ident>,
    taken: IndexSet<String>,
}

const PUNCTUATION: [(char, &str); 36] = [
    ('!', "bang"),
    ('"', "quote"),
    ('#', "hash"),
    ('$', "dollar"),
    ('%', "percent"),
    ('&', "and"),
    ('\'', "apostrophe"),
    ('(', "open_paren"),
    (')', "close_paren"),
    ('*', "star"),
    ('+', "plus"),
    (',', "comma"),
    ('-', "minus"),
    ('.', "dot"),
    ('/', "slash"),
    (':', "colon"),
    (';', "semicolon"),
    ('<', "less"),
    ('=', "equals"),
    ('>', "greater"),
    ('?', "question"),
    ('@', "at"),
    ('[', "open_bracket"),
    ('\\', "backslash"),
    (']', "close_bracket"),
    ('^', "caret"),
    ('_', "underscore"),
    ('`', "backtick"),
    ('{', "open_brace"),
    ('|', "bar"),
    ('}', "close_brace"),
    ('~', "tilde"),
    (' ', "space"),
    ('\t', "tab"),
    ('\n', "newline"),
    ('\r', "return"),
];

/// The longest stem, so that a long string does not make a longer name.
const MAX_WORDS: usize = 6;
/// A set of more kinds of token than this is a table, unless the grammar has too many for that.
const MAX_COMPARED_KINDS: usize = 2;
const MAX_KINDS_IN_A_TABLE: usize = 512;

impl<'m> Symbols<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, names: IndexMap::new(), taken: IndexSet::new() }
    }

    fn name(&mut self, meaning: Meaning, stem: impl FnOnce(&Model) -> String) -> Ident {
        if let Some(name) = self.names.get(&meaning) {
            return name.clone();
        }
        let stem = stem(self.model);
        let words: Vec<_> = stem
            .split(|character: char| !character.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .take(MAX_WORDS)
            .collect();
        let mut name = words.join("_");
        // A name such as `_` leaves just its prefix, which a local variable may hide.
        if matches!(meaning, Meaning::Procedure(_)) && words.len() == 1 {
            name += "_unnamed";
        }
        if matches!(meaning, Meaning::Procedure(_)) {
            name.make_ascii_lowercase()
        } else {
            name.make_ascii_uppercase()
        }
        while !self.taken.insert(name.clone()) {
            name = format!("{name}_{}", self.taken.len());
        }
        self.names.entry(meaning).or_insert(format_ident!("{name}")).clone()
    }

    pub fn procedure(&mut self, fast: &FastPlan, id: ProcedureId) -> Ident {
        self.name(Meaning::Procedure(id), |model| match fast.procedure(id).origin {
            Origin::Rule(rule) => format!("rule {}", model.rule(rule).name),
            Origin::Nested(rule) => format!("nested {}", model.rule(rule).name),
            Origin::Pattern(pattern) => format!(
                "scan {}",
                model.lexicon.patterns[pattern.index()].name.as_deref().unwrap_or("text")
            ),
            Origin::Mode(mode) => format!("lex {}", model.lexicon.modes[mode.index()].name),
            Origin::Part => "part".to_owned(),
            Origin::Lookahead => "look ahead".to_owned(),
            Origin::Turn(list) => format!("turn of list {}", list.0),
            Origin::Trivia => "skip trivia".to_owned(),
        })
    }

    /// A call of a procedure at the offset `at`.
    pub fn call(&mut self, fast: &FastPlan, id: ProcedureId, bound: Option<u16>) -> TokenStream {
        let name = self.procedure(fast, id);
        let bound = fast
            .procedure(id)
            .takes_bound
            .then(|| bound.map_or_else(|| quote!(u16::MAX), |bound| self.level(fast, id, bound)))
            .into_iter();
        let build = (fast.is_rule(id) && fast.reads_bytes(id)).then(|| quote!(::<BUILD>));
        quote!(#name #build(m, at #(, #bound)*))
    }

    /// A level of the rule of a procedure, by the name of its first alternative.
    pub fn level(&mut self, fast: &FastPlan, id: ProcedureId, level: u16) -> TokenStream {
        let (Origin::Rule(id) | Origin::Nested(id)) = fast.procedure(id).origin else {
            return level.constant();
        };
        let name = self.name(Meaning::Level(id, level), |model| {
            let first = model.rule(id).branches.iter().find(|branch| branch.level.0 == level);
            let kind = first.and_then(|branch| branch.kind).map(|kind| spelled(model, kind));
            let unnamed = || first.map_or("all".into(), |_| level.to_string());
            format!("level {} {}", model.rule(id).name, kind.unwrap_or_else(unnamed))
        });
        quote!(#name)
    }

    pub fn token(&mut self, kind: usize) -> Ident {
        self.name(Meaning::Token(kind), |model| match TokenKind::new(kind) {
            TokenKind::END => "end of input".to_owned(),
            TokenKind::UNMATCHED => "unmatched text".to_owned(),
            TokenKind::BYTE_ORDER_MARK => "byte order mark".to_owned(),
            kind => format!("token {}", spelled(model, model.lexicon.vocabulary.kind(kind).leaf)),
        })
    }

    pub fn tag(&mut self, tag: Tag) -> Ident {
        self.name(Meaning::Tag(tag), |model| {
            format!("tag {} {}", model.schema.names[tag.label.index()], spelled(model, tag.kind))
        })
    }

    pub fn label(&mut self, label: NameId) -> Ident {
        self.name(Meaning::Label(label), |model| {
            format!("label {}", model.schema.names[label.index()])
        })
    }

    pub fn run(&mut self, set: &Set) -> Ident {
        let number = self.names.keys().filter(|meaning| matches!(meaning, Meaning::Run(_))).count();
        self.name(Meaning::Run(set.clone()), |_| format!("run {number}"))
    }

    /// Whether the expression `kind` is in a set of kinds of token.
    pub fn is_one_of(&mut self, kind: TokenStream, set: &Set) -> TokenStream {
        if set.is_empty() {
            return quote!(false);
        }
        let members = Vec::from_iter(set.members().map(|kind| self.token(kind)));
        // Left to itself, the compiler tests a large set by a jump through a table, which is slow.
        if set.count() <= MAX_COMPARED_KINDS || set.size() > MAX_KINDS_IN_A_TABLE {
            return quote!(matches!(#kind, #(#members)|*));
        }
        let stem = format!("kinds {}", members[0].to_string().trim_start_matches("TOKEN"));
        let name = self.name(Meaning::Kinds(set.clone()), |_| stem);
        quote!(#name.contains(#kind))
    }

    pub fn class(&mut self, set: &CharSet) -> Ident {
        let number =
            self.names.keys().filter(|meaning| matches!(meaning, Meaning::Class(_))).count();
        self.name(Meaning::Class(set.clone()), |_| format!("class {number}"))
    }

    pub fn quick(&mut self, mode: ModeId) -> Ident {
        self.name(Meaning::Quick(mode), |model| {
            format!("quick {}", model.lexicon.modes[mode.index()].name)
        })
    }

    /// The definitions of the constants that were named.
    pub fn constants(&self) -> TokenStream {
        let mut names: Vec<_> = self.names.iter().collect();
        names.shared_sort_by_key(|(_, name)| name.to_string());
        let define = |(meaning, name): (&Meaning, &Ident)| match meaning {
            Meaning::Procedure(_) | Meaning::Quick(_) => TokenStream::new(),
            Meaning::Token(kind) => {
                let kind = kind.constant();
                quote!(const #name: u16 = #kind;)
            }
            Meaning::Level(_, level) => {
                let level = level.constant();
                quote!(const #name: u16 = #level;)
            }
            Meaning::Tag(tag) => {
                let (kind, label) = (tag.kind.constant(), tag.label.constant());
                quote!(const #name: Tag = Tag::new(#kind, #label);)
            }
            Meaning::Label(label) => {
                let label = label.constant();
                quote!(const #name: NameId = #label;)
            }
            Meaning::Run(set) => {
                let set = set.byte_set().constant();
                quote!(static #name: ByteSet = #set;)
            }
            Meaning::Kinds(set) => {
                // With 256 entries, the low byte of a kind is its index.
                let size = set.size().next_power_of_two().max(256).constant();
                let members = set.members().map(|kind| &self.names[&Meaning::Token(kind)]);
                quote!(static #name: KindSet<#size> = KindSet::new(&[#(#members),*]);)
            }
            Meaning::Class(set) => {
                let (ranges, count) = (
                    set.ranges().iter().map(Constant::constant),
                    Literal::usize_unsuffixed(set.ranges().len()),
                );
                quote!(static #name: [(char, char); #count] = [#(#ranges),*];)
            }
        };
        names.into_iter().map(define).collect()
    }
}

/// The name of a kind, with the punctuation of a string in words.
fn spelled(model: &Model, kind: KindId) -> String {
    if kind == Tag::TRANSPARENT.kind {
        return "transparent".into();
    }
    let info = model.schema.kind(kind);
    let Some(text) =
        info.fixed_text.as_ref().filter(|_| !info.name.starts_with(char::is_alphabetic))
    else {
        return info.name.to_string();
    };
    let word = |character: char| match PUNCTUATION.iter().find(|entry| entry.0 == character) {
        Some((_, word)) => format!(" {word} "),
        None => character.to_string(),
    };
    text.chars().map(word).collect()
}

//! From expressions to pieces of track.

use crate::front::resolve::spelling;
use ichor_ir::{
    AntlrSettings, Associativity, Count, Expr, ExprKind, Grammar, Layout, NativeRole, Rule,
};
use ichor_runtime::visible;
use indexmap::IndexSet;
use railroad::{
    Choice, Comment, Empty, LabeledBox, Link, NonTerminal, Optional, Repeat, Sequence, SimpleEnd,
    SimpleStart, Stack, Terminal,
};
use std::collections::HashSet;

pub(super) type Track = Box<dyn railroad::Node>;

/// A sequence wider than this, in pixels, is folded.
const WIDEST: i64 = 820;

/// The id of a definition's section. It is different for each name, and needs no escaping.
pub(super) fn anchor(kind: &str, name: &str) -> String {
    let spell = |c: char| match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' => c.to_string(),
        _ => format!(".{:x}.", c as u32),
    };
    format!("{kind}-{}", name.chars().map(spell).collect::<String>())
}

pub(super) struct Tracks<'g> {
    /// The tokens that have a section. Predefined ones have none.
    tokens: HashSet<&'g str>,
    antlr: Option<&'g AntlrSettings>,
    links: IndexSet<String>,
}

impl<'g> Tracks<'g> {
    pub fn new(grammar: &'g Grammar) -> Self {
        Self {
            tokens: grammar.tokens.iter().map(|it| &*it.name.text).collect(),
            antlr: grammar.antlr.as_ref(),
            links: IndexSet::new(),
        }
    }

    /// The anchors that tracks have linked to since the last call.
    pub fn take_links(&mut self) -> Vec<String> {
        self.links.drain(..).collect()
    }

    pub fn token(&mut self, body: &Expr) -> Track {
        between_ends(self.expr(body))
    }

    pub fn rule(&mut self, rule: &Rule) -> Track {
        let mut levels = Vec::new();
        for (number, level) in (1..).zip(&rule.levels) {
            let branches = level.branches.iter().map(|branch| {
                let name = branch.name.iter().map(|name| comment(&format!("→ {}", name.text)));
                Box::new(Sequence::new([self.expr(&branch.body)].into_iter().chain(name).collect()))
                    as Track
            });
            let branches = choice(branches.collect());
            levels.push(match level.mark {
                _ if !rule.has_levels() => branches,
                Some(Associativity::Right) => {
                    boxed(branches, &format!("level {number}, to the right"))
                }
                Some(Associativity::None) => {
                    boxed(branches, &format!("level {number}, no chaining"))
                }
                _ => boxed(branches, &format!("level {number}")),
            });
        }
        between_ends(choice(levels))
    }

    fn expr(&mut self, expr: &Expr) -> Track {
        // SVG would show a run of plain spaces as one.
        let terminal =
            |text: &str| Box::new(Terminal::new(visible(text).replace(' ', "\u{a0}"))) as Track;
        match &expr.kind {
            ExprKind::Sequence(items) => folded(items.iter().map(|item| self.expr(item)).collect()),
            ExprKind::Choice(items) => choice(items.iter().map(|item| self.expr(item)).collect()),
            ExprKind::Group(body) | ExprKind::Regex(body) => self.expr(body),
            ExprKind::Repeat(body, count) => {
                let track = repeat(self.expr(body), *count);
                let is_non_greedy = self.antlr.is_some_and(|it| it.non_greedy.contains(&expr.span));
                if is_non_greedy { boxed(track, "as few as possible") } else { track }
            }
            ExprKind::And(body) => boxed(self.expr(body), "if followed by"),
            ExprKind::Not(body) => boxed(self.expr(body), "unless followed by"),
            ExprKind::Capture(label, body) => boxed(self.expr(body), &format!("{}:", label.text)),
            ExprKind::Adjacent(body) => boxed(self.expr(body), "with no gap before"),
            ExprKind::Layout(Layout::Indent, body) => boxed(self.expr(body), "indented"),
            ExprKind::Layout(Layout::SameColumn, body) => {
                boxed(self.expr(body), "in the same column")
            }
            ExprKind::Literal(literal) => {
                let has_case = literal.ignore_case && literal.text.contains(char::is_alphabetic);
                terminal(&(spelling::string(literal) + if has_case { "i" } else { "" }))
            }
            ExprKind::SoftKeyword(literal) => terminal(&spelling::soft_keyword(literal)),
            ExprKind::Class(set) => terminal(&match set.as_single() {
                Some(only) if only.is_ascii_graphic() => {
                    ichor_runtime::Quoted(&only.to_string()).to_string()
                }
                _ => spelling::shortened(&spelling::characters(expr)),
            }),
            ExprKind::Any => terminal("any character"),
            ExprKind::Rule(name) => self.link("rule", name),
            ExprKind::Apply(name, arguments) => {
                let kind = if self.tokens.contains(&*name.text) { "token" } else { "rule" };
                let link = self.link(kind, &name.text);
                let arguments = arguments.iter().map(|argument| self.expr(argument)).collect();
                Box::new(LabeledBox::new(choice(arguments), link))
            }
            ExprKind::AtLevel(rule, level) => {
                boxed(self.expr(rule), &format!("level {} or tighter", level.text))
            }
            ExprKind::Token(name) if self.tokens.contains(&**name) => self.link("token", name),
            ExprKind::Token(name) => terminal(name),
            ExprKind::BackReference(label) => terminal(&format!("${label}")),
            ExprKind::Bof => comment("start of input"),
            ExprKind::LineStart => comment("start of line"),
            ExprKind::Eof => comment("end of input"),
            ExprKind::Native(native) if matches!(native.role, NativeRole::Stack(_)) => {
                comment(&native.key.function)
            }
            ExprKind::Native(native) => {
                terminal(&format!("@native {}.{}", native.key.module, native.key.function))
            }
        }
    }

    fn link(&mut self, kind: &str, name: &str) -> Track {
        let anchor = anchor(kind, name);
        let link = Link::new(NonTerminal::new(visible(name)), format!("#{anchor}"));
        self.links.insert(anchor);
        Box::new(link)
    }
}

fn between_ends(track: Track) -> Track {
    Box::new(Sequence::new(vec![Box::new(SimpleStart) as Track, track, Box::new(SimpleEnd)]))
}

fn comment(text: &str) -> Track {
    Box::new(Comment::new(visible(text)))
}

fn boxed(track: Track, label: &str) -> Track {
    Box::new(LabeledBox::new(track, comment(label)))
}

fn choice(mut tracks: Vec<Track>) -> Track {
    match tracks.len() {
        0 => comment("never"),
        1 => tracks.remove(0),
        _ => Box::new(Choice::new(tracks)),
    }
}

fn folded(tracks: Vec<Track>) -> Track {
    let (mut rows, mut width) = (Vec::<Sequence<Track>>::new(), 0);
    for track in tracks {
        let own = track.width() + 10;
        width += own;
        match rows.last_mut() {
            Some(row) if width <= WIDEST => drop(row.push(track)),
            _ => {
                rows.push(Sequence::new(vec![track]));
                width = own;
            }
        }
    }
    match rows.len() {
        0 => Box::new(Empty),
        1 => Box::new(rows.remove(0)),
        _ => Box::new(Stack::new(rows)),
    }
}

fn repeat(track: Track, count: Count) -> Track {
    let track: Track = match (count.min, count.max) {
        (_, Some(0)) => return Box::new(Empty),
        (_, Some(1)) => track,
        (0 | 1, None) => Box::new(Repeat::new(track, Empty)),
        (min, None) => Box::new(Repeat::new(track, comment(&format!("{min} times or more")))),
        (min, Some(max)) if min == max => {
            Box::new(Repeat::new(track, comment(&format!("{min} times"))))
        }
        (min, Some(max)) => {
            Box::new(Repeat::new(track, comment(&format!("{} to {max} times", min.max(1)))))
        }
    };
    if count.min == 0 { Box::new(Optional::new(track)) } else { track }
}

//! What the trees of a grammar can hold, as a query's names and strings are checked against it.

use crate::error::Problem;
use crate::pattern::Label;
use crate::syntax::{Word, spelled};
use fixedbitset::FixedBitSet;
use ichor_runtime::internal::bytes::{QuotedBytes, encode};
use ichor_runtime::internal::plan::{Content, KindClass, KindInfo, NameId, Plan};
use ichor_runtime::{KindId, Quoted};
use std::collections::BTreeSet;

/// An error lists at most this many of the things that could stand in a place.
const MOST_LISTED: usize = 12;

/// A grammar. Its sets are of slots: one for each kind, and a last for those that callbacks make up.
pub(crate) struct Grammar<'p> {
    pub plan: &'p Plan,
    pub trivia: FixedBitSet,
    /// Any place in any tree.
    pub anywhere: Place,
}

/// What can stand in the nodes of some kinds.
#[derive(Clone, Default)]
pub(crate) struct Place {
    /// What messages call those nodes.
    parent: String,
    /// Each kind of child, with the name by which its parent finds it.
    children: BTreeSet<(KindId, NameId)>,
    /// The tokens that are not captured, apart from trivia.
    tokens: BTreeSet<KindId>,
    /// Whether a callback may put any node there, or recovery any token.
    is_open: bool,
    pub may_be_empty: bool,
}

impl<'p> Grammar<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        let mut grammar = Self { plan, trivia: FixedBitSet::new(), anywhere: Place::default() };
        let skipped = plan.vocabulary.kinds.iter().filter(|it| it.trivia).map(|it| it.leaf.index());
        grammar.trivia = grammar.set(skipped.filter(|&slot| slot >= KindId::RESERVED));
        let (schema, mut anywhere) = (&plan.schema, Place::default());
        for &content in
            schema.kind_contents.iter().chain(&*schema.rule_contents).flat_map(|it| it.iter())
        {
            grammar.add(&mut anywhere, content);
        }
        anywhere.is_open |= !plan.vocabulary.callbacks.is_empty();
        Self { anywhere, ..grammar }
    }

    pub fn slots(&self) -> usize {
        self.plan.schema.kinds.len() + 1
    }

    pub fn set(&self, slots: impl IntoIterator<Item = usize>) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.slots());
        set.extend(slots);
        set
    }

    pub fn kinds_where(&self, test: impl Fn(&KindInfo) -> bool) -> FixedBitSet {
        self.set((0..).zip(&*self.plan.schema.kinds).filter(|(_, kind)| test(kind)).map(|it| it.0))
    }

    /// The kinds that `(name)` means: those called so, and all that a rule of that name makes.
    /// `None` if only a callback could know the name.
    pub fn kinds(&self, name: &Word) -> Result<Option<FixedBitSet>, Problem> {
        let schema = &self.plan.schema;
        let mut kinds = match &*name.text {
            "_" => return Ok(Some(self.named())),
            "error" | "ERROR" => self.set([KindId::ERROR.index()]),
            "missing" | "MISSING" => self.set([KindId::MISSING.index()]),
            _ => self.set([]),
        };
        kinds.extend(schema.kinds_named(&name.text).map(KindId::index));
        kinds |= self
            .kinds_where(|it| it.class == KindClass::Rule && self.name(it.capture) == name.text);
        if !kinds.is_clear() || self.anywhere.is_open {
            return Ok(Some(kinds).filter(|kinds| !kinds.is_clear()));
        }
        let Word { text, span } = name;
        let mut problem = Problem::new(*span, format!("the grammar has no node or token `{text}`"));
        if schema.rules.iter().any(|rule| rule.hidden && rule.name == *text) {
            return Err(problem.help("that rule is hidden: write what it captures in its place"));
        } else if schema.kinds.iter().any(|kind| kind.fixed_text.as_deref() == Some(text)) {
            problem = problem.help(format!("a keyword is written `{}`", Quoted(text)));
        }
        let named =
            schema.kinds.iter().filter(|it| matches!(it.class, KindClass::Rule | KindClass::Token));
        let names =
            Vec::from_iter(named.flat_map(|it| [&*it.name, self.name(it.capture)]).map(spelled));
        Err(problem.suggest(text, names.iter().map(String::as_str)))
    }

    /// The kinds that `(_)` means.
    fn named(&self) -> FixedBitSet {
        let mut kinds = self.kinds_where(|kind| kind.class != KindClass::Anonymous);
        kinds.difference_with(&self.trivia);
        kinds.insert(self.slots() - 1);
        kinds
    }

    /// The kinds that stand for `text`, and those whose tokens have to be compared with it.
    pub fn spellings(&self, text: &Word) -> Result<[FixedBitSet; 2], Problem> {
        let bytes = text.bytes();
        let exact = self
            .kinds_where(|kind| kind.fixed_text.as_deref().is_some_and(|it| encode(it) == bytes));
        let is_class =
            |kind: &KindInfo| kind.class == KindClass::Anonymous && kind.fixed_text.is_none();
        // A soft keyword, or one that `@keywords` makes, is a token of another kind to the lexer.
        let others = self.kinds_where(|kind| {
            is_class(kind) || (kind.class == KindClass::Token && kind.fixed_text.is_none())
        });
        let kinds = &self.plan.schema.kinds;
        if exact.is_clear()
            && !self.anywhere.children.iter().any(|(kind, _)| is_class(&kinds[kind.index()]))
        {
            let message = format!("the grammar has no string {}", QuotedBytes(&bytes));
            let help = format!(
                "the text of a token stands inside its name, as in `(NAME {})`",
                QuotedBytes(&bytes)
            );
            let strings = kinds.iter().filter_map(|kind| kind.fixed_text.as_deref());
            let strings = strings.filter(|it| it.len() > 2);
            return Err(Problem::new(text.span, message).help(help).suggest(&text.text, strings));
        }
        Ok([exact, others.difference(&self.trivia).collect()])
    }

    pub fn label(&self, label: &Word, place: &Place) -> Result<Label, Problem> {
        let names = &self.plan.schema.names;
        let known = names.iter().position(|name| *name == label.text).map(NameId::new);
        let is_here = |name: &NameId| {
            place.parent.is_empty() || place.children.iter().any(|it| it.1 == *name)
        };
        if let Some(name) = known.filter(|name| place.is_open || is_here(name)) {
            return Ok(Label::Known(name));
        } else if place.is_open {
            return Ok(Label::MadeUp(label.text.clone()));
        }
        let Word { text, span } = label;
        if place.parent.is_empty() {
            let problem = Problem::new(*span, format!("the grammar has no label `{text}`"));
            return Err(problem.suggest(text, names.iter().map(|name| &**name)));
        }
        let own: BTreeSet<_> = place.children.iter().map(|&(_, name)| self.name(name)).collect();
        let problem = Problem::new(*span, format!("`{}` has no capture `{text}`", place.parent));
        Err(problem.help(format!("it has {}", listed(own.iter().copied()))).suggest(text, own))
    }

    /// The place inside the nodes of these slots, which messages call `parent`.
    pub fn inside(&self, slots: &FixedBitSet, parent: &str) -> Place {
        let mut place = Place { parent: parent.into(), ..Place::default() };
        let schema = &self.plan.schema;
        // Recovery may put a node of its own anywhere, so that alone says nothing of the place.
        for slot in slots.ones().filter(|&slot| slot >= KindId::RESERVED || parent != "_") {
            match schema.kinds.get(slot).map(|kind| kind.class) {
                Some(KindClass::Token | KindClass::Anonymous) => {
                    place.may_be_empty = true;
                    place.is_open |= !self.plan.vocabulary.callbacks.is_empty();
                }
                _ if slot == KindId::MISSING.index() => place.may_be_empty = true,
                _ if slot == KindId::ERROR.index() => {
                    let tokens = self.plan.vocabulary.kinds.iter().map(|kind| kind.leaf);
                    place.tokens.extend(tokens.filter(|kind| kind.index() >= KindId::RESERVED));
                    (place.may_be_empty, place.is_open) = (true, true);
                }
                Some(KindClass::Reserved) | None => {
                    (place.may_be_empty, place.is_open) = (true, true)
                }
                _ => schema
                    .contents_of(KindId::new(slot))
                    .into_iter()
                    .for_each(|it| self.add(&mut place, it)),
            }
        }
        place
    }

    fn add(&self, place: &mut Place, content: Content) {
        match content {
            Content::Child(kind, label) => {
                let name =
                    if label == NameId::NONE { self.plan.schema.kind(kind).capture } else { label };
                place.children.insert((kind, name));
            }
            Content::Token(kind) => place.tokens.extend([kind]),
            Content::Anything => place.is_open = true,
            Content::Nothing => place.may_be_empty = true,
            Content::Rule(..) => {}
        }
    }

    /// The slots of the nodes that can stand in `place` under `label`, and of the other tokens.
    pub fn allowed(&self, place: &Place, label: Option<&Label>) -> [FixedBitSet; 2] {
        let fits = |name: NameId| match label {
            Some(Label::Known(label)) => place.parent.is_empty() || name == *label,
            _ => true,
        };
        let children = place.children.iter().filter(|it| fits(it.1)).map(|it| it.0);
        let mut nodes =
            self.set(children.chain([KindId::ERROR, KindId::MISSING]).map(KindId::index));
        let mut tokens = self.set(place.tokens.iter().map(|kind| kind.index()));
        if place.is_open {
            nodes.insert_range(..);
            tokens.extend(self.anywhere.tokens.iter().map(|kind| kind.index()));
        }
        tokens |= &self.trivia;
        [nodes, if label.is_some() { self.set([]) } else { tokens }]
    }

    /// The error for `what`, which is written at `word` and cannot stand in `place`.
    pub fn misplaced(
        &self,
        what: &str,
        word: &Word,
        place: &Place,
        label: Option<&Label>,
    ) -> Problem {
        if place.parent.is_empty() {
            return Problem::new(word.span, format!("no tree of the grammar holds `{what}`"));
        }
        let [nodes, tokens] = self.allowed(place, label);
        let slots =
            nodes.union(&tokens).filter(|&slot| slot >= KindId::RESERVED && !self.trivia[slot]);
        let kinds: Vec<_> = slots.filter_map(|slot| self.plan.schema.kinds.get(slot)).collect();
        // A rule's name stands for all of its alternatives.
        let names = kinds.iter().map(|kind| match kind.class {
            KindClass::Rule => self.name(kind.capture),
            _ => &kind.name,
        });
        let under = match label {
            Some(Label::Known(label)) => format!(" as `{}`", self.name(*label)),
            _ => String::new(),
        };
        let mut names: Vec<_> = BTreeSet::from_iter(names).into_iter().collect();
        names.sort_by_key(|name| name.starts_with(['"', '\'']));
        Problem::new(
            word.span,
            format!("`{what}` cannot stand directly in `{}`{under}", place.parent),
        )
        .help(format!("what can is {}", listed(names.into_iter())))
    }

    fn name(&self, name: NameId) -> &'p str {
        &self.plan.schema.names[name.index()]
    }
}

fn listed<'n>(mut names: impl Iterator<Item = &'n str>) -> String {
    let shown: Vec<_> = names.by_ref().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
    match (shown.is_empty(), names.count()) {
        (true, _) => "nothing".into(),
        (_, 0) => shown.join(", "),
        (_, more) => format!("{} and {more} more", shown.join(", ")),
    }
}

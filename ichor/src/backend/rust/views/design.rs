//! Decides which views a grammar has, what each holds, and what it is called.

use super::names::Case;
use super::readings::{self, Contents};
use crate::front::model::Model;
use ichor_runtime::internal::plan::{KindClass, KindId, NameId, Shape};
use ichor_toolkit::Graph;
use indexmap::{IndexMap, IndexSet};
use proc_macro2::Ident;
use std::collections::{HashMap, HashSet};

/// What every view has, so that no accessor may be called so.
const VIEW_METHODS: &[&str] = &["node", "text", "span", "eval", "clone", "wrap"];
/// What `TypedActions` has besides handlers.
const TRAIT_METHODS: &[&str] = &["typed", "finalize", "text_value", "generic_value", "callbacks"];

/// An index into [`Design::views`].
pub(super) type ViewId = usize;

pub(super) struct Design {
    pub views: Vec<View>,
    /// By `ViewId`.
    pub types: Vec<Ident>,
    /// By `ViewId`. They count only for views that have a handler.
    pub methods: Vec<Ident>,
    /// Whether nodes may have children that the grammar does not declare.
    pub has_callbacks: bool,
}

pub(super) struct View {
    /// The words of its name.
    words: String,
    /// What it is a view of, as a noun phrase.
    pub subject: String,
    /// The grammar's comment on it.
    pub comment: String,
    /// The kinds of node that it wraps.
    pub kinds: Vec<KindId>,
    /// The further kinds that it wraps because `-> _` puts them in the place of its rule's node.
    pub passed: Vec<KindId>,
    pub form: Form,
    pub members: Vec<Member>,
    pub handler: Handler,
    /// Whether it is a variant of its rule's enum, whose handler then calls its own.
    pub is_alternative: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// The members are accessors.
    Struct,
    /// An enum whose variants are the possible sole captures of the node.
    Choice,
    /// An enum whose variants are what the node itself can be.
    Union,
}

/// The method that typed actions have for a view.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Handler {
    None,
    /// It has the default of plain actions.
    Provided,
    /// That default is always the value of the sole capture, which has a view.
    PassesOn,
    /// That default would lose an operator.
    Required,
    /// It calls the handler of each variant.
    Dispatch,
}

/// An accessor or a variant.
pub(super) struct Member {
    pub identifier: Ident,
    /// As the grammar spells it.
    pub name: String,
    pub capture: NameId,
    pub shape: Shape,
    /// `None` is a plain node.
    pub view: Option<ViewId>,
    /// Whether it is a variant that holds its own enum, at some remove.
    pub is_nested: bool,
    pub native: Option<NativeSide>,
}

/// Where the nodes of an unlabelled `@native` stand beside a capture. They may have its name.
#[derive(Clone, Copy)]
pub(super) enum NativeSide {
    Before,
    After,
}

impl Design {
    pub fn new(model: &Model) -> Self {
        let contents = readings::survey(model);
        let mut designer =
            Designer { model, contents: &contents, views: Vec::new(), of_kind: HashMap::new() };
        designer.declare_rules();
        // Filling in a view may declare those of tokens and groups.
        let mut next = 0;
        while next < designer.views.len() {
            designer.fill(next);
            next += 1;
        }
        let mut views = designer.views;
        mark_nested(&mut views);
        let words = || views.iter().map(|view| &view.words);
        let (types, methods) =
            (Case::Type.distinct(words(), &[]), Case::Method.distinct(words(), TRAIT_METHODS));
        Self {
            views,
            types,
            methods,
            has_callbacks: !model.lexicon.vocabulary.callbacks.is_empty(),
        }
    }
}

struct Designer<'a> {
    model: &'a Model,
    contents: &'a HashMap<KindId, Contents>,
    views: Vec<View>,
    /// The view that a capture of each kind has: for an alternative, that of its whole rule.
    of_kind: HashMap<KindId, ViewId>,
}

impl<'a> Designer<'a> {
    fn name(&self, name: NameId) -> &'a str {
        &self.model.schema.names[name.index()]
    }

    fn declare(
        &mut self,
        words: String,
        subject: String,
        kinds: Vec<KindId>,
        form: Form,
    ) -> ViewId {
        let comment = kinds.first().map(|kind| self.model.origins[kind.index()].docs.clone());
        let (comment, members, handler) = (comment.unwrap_or_default(), Vec::new(), Handler::None);
        self.views.push(View {
            words,
            subject,
            comment,
            kinds,
            passed: Vec::new(),
            form,
            members,
            handler,
            is_alternative: false,
        });
        self.views.len() - 1
    }

    /// Imported rules may share the name of their nodes, and then share a view.
    fn declare_rules(&mut self) {
        let schema = &self.model.schema;
        let mut rules: IndexMap<&str, IndexMap<&str, IndexSet<KindId>>> = IndexMap::new();
        let mut transparent: HashMap<&str, IndexSet<KindId>> = HashMap::new();
        for branch in self.model.rules.iter().flat_map(|rule| &rule.branches) {
            let Some(kind) = branch.kind else { continue };
            let (info, rule) = (schema.kind(kind), self.name(schema.kind(kind).capture));
            let alternatives = rules.entry(rule).or_default();
            match branch.is_transparent {
                true => transparent.entry(rule).or_default().insert(kind),
                false => alternatives.entry(&info.name).or_default().insert(kind),
            };
        }
        // By `ViewId`: what the `-> _` alternatives of each rule capture.
        let mut passes: Vec<IndexSet<KindId>> = Vec::new();
        for (&rule, alternatives) in &rules {
            let transparent = transparent.remove(rule).unwrap_or_default();
            let kinds: Vec<_> =
                alternatives.values().flatten().chain(&transparent).copied().collect();
            let form = if transparent.is_empty() && alternatives.keys().all(|&name| name == rule) {
                Form::Struct
            } else {
                Form::Union
            };
            let view = self.declare(rule.into(), format!("the rule `{rule}`"), kinds.clone(), form);
            self.views[view].kinds.retain(|kind| !transparent.contains(kind));
            self.of_kind.extend(kinds.into_iter().map(|kind| (kind, view)));
            let captured = transparent.iter().flat_map(|kind| self.contents[kind].kinds.values());
            passes.push(captured.flatten().copied().collect());
        }
        let mut uses: HashMap<&str, usize> = HashMap::new();
        rules
            .values()
            .flat_map(IndexMap::keys)
            .for_each(|name| *uses.entry(name).or_default() += 1);
        for (union, (&rule, alternatives)) in rules.iter().enumerate() {
            if self.views[union].form != Form::Union {
                continue;
            }
            let mut variants = Vec::new();
            for (&name, kinds) in alternatives {
                let (variant, subject) = match name == rule {
                    true => ("other", format!("the alternatives of `{rule}` that have no name")),
                    false => (name, format!("the alternative `{name}` of `{rule}`")),
                };
                let is_unique = name != rule && uses[name] == 1;
                let words = if is_unique { name.into() } else { format!("{rule} {variant}") };
                let view =
                    self.declare(words, subject, kinds.iter().copied().collect(), Form::Struct);
                (self.views[view].is_alternative, self.views[view].comment) = (true, String::new());
                variants.push((variant.into(), Some(view)));
            }
            self.views[union].members = union_members(variants);
            self.views[union].handler = Handler::Dispatch;
        }
        self.add_passed_variants(&passes);
    }

    /// Gives each rule's enum a variant for each thing that its `-> _` alternatives capture. An
    /// enum cannot hold itself, so rules that pass each other on hold each other's variants.
    fn add_passed_variants(&mut self, passes: &[IndexSet<KindId>]) {
        let rule_of = |kind: &KindId| self.of_kind.get(kind).copied();
        let rules: Vec<Vec<_>> =
            passes.iter().map(|it| it.iter().filter_map(rule_of).collect()).collect();
        let edges =
            rules.iter().enumerate().flat_map(|(id, to)| to.iter().map(move |&to| (id, to)));
        let mut graph: Graph<ViewId> = edges.collect();
        (0..passes.len()).filter(|&id| !passes[id].is_empty()).for_each(|id| graph.add_node(id));
        for cycle in graph.components().into_iter().filter(|it| !passes[it[0]].is_empty()) {
            let mut variants = IndexMap::new();
            let mut wrapped = IndexSet::new();
            for &id in &cycle {
                let View { members, kinds, words, subject, .. } = &self.views[id];
                variants.extend(members.iter().map(|member| (member.view, member.name.clone())));
                wrapped.extend(kinds.iter().copied());
                let (words, subject) = (format!("{words} group"), subject.clone());
                for &kind in &passes[id] {
                    let (view, name) = self.view_of_kind(kind, &words, &subject);
                    match view.map(|view| &self.views[view]) {
                        _ if view.is_some_and(|view| cycle.contains(&view)) => continue,
                        Some(view) => {
                            wrapped.extend(view.kinds.iter().chain(&view.passed).copied())
                        }
                        None => _ = wrapped.insert(kind),
                    }
                    variants.entry(view).or_insert(name.into());
                }
            }
            variants.sort_by_key(|view, _| view.is_none());
            for id in cycle {
                let view = &mut self.views[id];
                view.members = union_members(
                    variants.iter().map(|(&view, name)| (name.clone(), view)).collect(),
                );
                view.passed =
                    wrapped.iter().copied().filter(|it| !view.kinds.contains(it)).collect();
            }
        }
    }

    /// Gives a struct its accessors, or makes it an enum of its captures.
    fn fill(&mut self, id: ViewId) {
        if self.views[id].form != Form::Struct {
            return;
        }
        let kinds = self.views[id].kinds.clone();
        let contents: Vec<_> = kinds.iter().filter_map(|kind| self.contents.get(kind)).collect();
        let shapes = self.shapes(&kinds);
        let is_choice = shapes.len() > 1 && contents.iter().all(|contents| contents.is_single());
        let (case, reserved) =
            if is_choice { (Case::Type, &[][..]) } else { (Case::Method, VIEW_METHODS) };
        let identifiers = case.distinct(self.capture_words(shapes.keys().copied(), case), reserved);
        for ((capture, shape), identifier) in shapes.into_iter().zip(identifiers) {
            let held =
                contents.iter().filter_map(|contents| contents.kinds.get(&capture)).flatten();
            let (view, name) =
                (self.view_of_capture(id, capture, held.copied()), self.name(capture).into());
            let native = contents.iter().find_map(|contents| {
                let position = |name| contents.kinds.get_index_of(&name);
                let is_before = position(NameId::NONE)? < position(capture)?;
                Some(if is_before { NativeSide::Before } else { NativeSide::After })
            });
            self.views[id].members.push(Member {
                identifier,
                name,
                capture,
                shape,
                view,
                is_nested: false,
                native,
            });
        }
        let view = &mut self.views[id];
        view.form = if is_choice { Form::Choice } else { Form::Struct };
        let drops_operator = contents.iter().any(|contents| contents.drops_operator());
        let passes_on = (is_choice
            || matches!(view.members[..], [Member { shape: Shape::One, .. }]))
            && contents.iter().all(|contents| contents.is_single())
            && view.members.iter().all(|member| member.view.is_some())
            && kinds.iter().all(|&kind| self.model.schema.kind(kind).class == KindClass::Rule);
        view.handler = match passes_on {
            _ if drops_operator => Handler::Required,
            true => Handler::PassesOn,
            false => Handler::Provided,
        };
    }

    /// The shape that covers each capture of these kinds.
    fn shapes(&self, kinds: &[KindId]) -> IndexMap<NameId, Shape> {
        let mut all: IndexMap<NameId, Vec<Shape>> = IndexMap::new();
        for capture in kinds.iter().flat_map(|&kind| self.model.schema.kind(kind).captures.iter()) {
            all.entry(capture.name).or_default().push(capture.shape);
        }
        let widest =
            |shapes: Vec<Shape>| match shapes.iter().filter(|&&it| it == Shape::One).count() {
                _ if shapes.contains(&Shape::List) => Shape::List,
                ones if ones == kinds.len() => Shape::One,
                _ => Shape::Optional,
            };
        all.into_iter().map(|(name, shapes)| (name, widest(shapes))).collect()
    }

    /// Beside `number`, the capture `NUMBER` is `number token`.
    fn capture_words(&self, captures: impl Iterator<Item = NameId>, case: Case) -> Vec<String> {
        let names: Vec<_> = captures.map(|capture| self.name(capture)).collect();
        let is_token = |name: &str| !name.contains(char::is_lowercase);
        let others: HashSet<_> =
            names.iter().filter(|name| !is_token(name)).map(|name| case.spell(name)).collect();
        let words = |name: &str| match is_token(name) && others.contains(&case.spell(name)) {
            true => format!("{name} token"),
            false => name.into(),
        };
        names.into_iter().map(words).collect()
    }

    /// The view of a capture of `owner` that can be any of `kinds`.
    fn view_of_capture(
        &mut self,
        owner: ViewId,
        capture: NameId,
        kinds: impl Iterator<Item = KindId>,
    ) -> Option<ViewId> {
        let words = format!("{} {}", self.views[owner].words, self.name(capture));
        let subject =
            format!("the capture `{}` of {}", self.name(capture), self.views[owner].subject);
        let kinds: IndexSet<_> = kinds.collect();
        let group_words = if kinds.len() == 1 { words.clone() } else { format!("{words} group") };
        let mut variants = IndexMap::new();
        for kind in kinds {
            let (view, name) = self.view_of_kind(kind, &group_words, &subject);
            variants.entry(view).or_insert(name);
        }
        if variants.len() <= 1 {
            return variants.pop().and_then(|(view, _)| view);
        }
        // A plain node takes whatever the others do not.
        variants.sort_by_key(|view, _| view.is_none());
        let union = self.declare(words, subject, Vec::new(), Form::Union);
        self.views[union].members =
            union_members(variants.into_iter().map(|(view, name)| (name.into(), view)).collect());
        Some(union)
    }

    /// The view of a captured `kind`, and its name as a variant. A group that needs a view gets
    /// `group_words` for a name, and is said to be in `place`.
    fn view_of_kind(
        &mut self,
        kind: KindId,
        group_words: &str,
        place: &str,
    ) -> (Option<ViewId>, &'a str) {
        let info = self.model.schema.kind(kind);
        let (name, new) = match info.class {
            KindClass::Rule => (self.name(info.capture), None),
            KindClass::Token => (
                &*info.name,
                Some((format!("{} token", info.name), format!("the token `{}`", info.name))),
            ),
            _ if info.captures.is_empty() => ("text", None),
            _ => ("group", Some((group_words.to_owned(), format!("a group in {place}")))),
        };
        if let Some((words, subject)) = new.filter(|_| !self.of_kind.contains_key(&kind)) {
            let view = self.declare(words, subject, vec![kind], Form::Struct);
            self.of_kind.insert(kind, view);
        }
        (self.of_kind.get(&kind).copied(), name)
    }
}

fn union_members(variants: Vec<(String, Option<ViewId>)>) -> Vec<Member> {
    let identifiers = Case::Type.distinct(variants.iter().map(|(name, _)| name), &[]);
    let member = |((name, view), identifier)| Member {
        identifier,
        name,
        capture: NameId::NONE,
        shape: Shape::One,
        view,
        is_nested: false,
        native: None,
    };
    variants.into_iter().zip(identifiers).map(member).collect()
}

/// An enum cannot hold itself. Every such cycle passes through a choice, and is broken there.
fn mark_nested(views: &mut [View]) {
    let enums = views.iter().enumerate().filter(|(_, view)| view.form != Form::Struct);
    let holds: Graph<ViewId> = enums
        .flat_map(|(id, view)| {
            view.members.iter().filter_map(move |member| Some((id, member.view?)))
        })
        .collect();
    for cycle in holds.cyclic_components() {
        let cycle: HashSet<_> = cycle.into_iter().collect();
        for &id in &cycle {
            let is_choice = views[id].form == Form::Choice;
            for member in &mut views[id].members {
                member.is_nested =
                    is_choice && member.view.is_some_and(|view| cycle.contains(&view));
            }
        }
    }
}

//! Which capture a field means, and which variant a node is.

use super::DeserializeError;
use super::memo::{Field, Kind, Layout, Memo, StructKey, VariantKey};
use crate::plan::{CaptureInfo, KindClass, KindInfo, NameId, Shape};
use crate::text::bytes::{text_at_end, text_at_start};
use crate::{Children, Node};
use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::cell::Cell;

/// The one of `choices` that is called `wanted`: exactly, or else apart from case, `_` and the `-`
/// of a name. That of an operator or a number counts.
fn find<'n, T>(choices: impl Iterator<Item = (&'n str, T)> + Clone, wanted: &str) -> Option<T> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        let is_name = name.contains(char::is_alphabetic)
            && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
        let counts = move |&byte: &u8| byte != b'_' && !(is_name && byte == b'-');
        name.bytes().filter(counts).map(|byte| byte.to_ascii_lowercase())
    }
    let alike = |name| letters(name).next().is_some() && letters(name).eq(letters(wanted));
    let exact = choices.clone().find(|(name, _)| *name == wanted);
    exact.or_else(|| choices.clone().find(|(name, _)| alike(name))).map(|(_, found)| found)
}

fn find_variant(variants: &'static [&'static str], word: &str) -> Option<&'static str> {
    find(variants.iter().map(|&variant| (variant, variant)), word)
}

pub(super) fn name_of<'t>(node: Node<'t, '_>, capture: NameId) -> &'t str {
    &node.schema().names[capture.index()]
}

/// The capture that a field names. One that only another alternative of the rule has is optional.
fn declared_capture(node: Node, field: &str) -> Option<CaptureInfo> {
    let among = |kind: &KindInfo| {
        find(kind.captures.iter().map(|it| (name_of(node, it.name), it)), field).cloned()
    };
    let own = node.info();
    among(own).or_else(|| {
        let kinds = node.schema().kinds.iter();
        let mut others =
            kinds.filter(|it| it.class == KindClass::Rule && it.capture == own.capture);
        others.find_map(among).map(|found| CaptureInfo { shape: Shape::Optional, ..found })
    })
}

/// The captures that a callback has given `node` beyond those of its rule. A name that repeats is a list.
pub(super) fn undeclared_captures(node: Node) -> Vec<CaptureInfo> {
    let mut found: Vec<CaptureInfo> = Vec::new();
    if node.tree().plan.vocabulary.callbacks.is_empty() {
        return found;
    }
    let is_undeclared = |name: &NameId| node.info().captures.iter().all(|it| it.name != *name);
    for name in node.children().map(Node::capture_id).filter(is_undeclared) {
        match found.iter_mut().find(|it| it.name == name) {
            Some(known) => known.shape = Shape::List,
            None => found.push(CaptureInfo { name, shape: Shape::One }),
        }
    }
    found
}

impl Field {
    /// Its capture in `node`, where a callback may have put children under any label.
    #[inline]
    pub fn capture_in(&self, node: Node) -> Option<CaptureInfo> {
        self.capture.clone().or_else(|| self.callbacks_capture(node))
    }

    fn callbacks_capture(&self, node: Node) -> Option<CaptureInfo> {
        if node.tree().plan.vocabulary.callbacks.is_empty() {
            return None;
        }
        let name = find(node.children().map(|it| (it.capture_name(), it.capture_id())), self.name)?;
        Some(CaptureInfo { name, shape: Shape::List })
    }
}

impl Layout {
    #[cold]
    fn new(node: Node, names: &[&'static str]) -> Self {
        let field = |&name| Field {
            name,
            capture: declared_capture(node, name),
            takes_absence: Cell::new(false),
        };
        let fields: Box<[Field]> = names.iter().map(field).collect();
        let claimed = || fields.iter().filter_map(|field| Some(field.capture.as_ref()?.name));
        let captures = node.info().captures.iter().map(|capture| capture.name);
        let unknown = captures.filter(|&name| claimed().all(|it| it != name)).collect();
        Self { is_complete: claimed().count() == fields.len(), fields, unknown }
    }

    /// The fields that name no capture of `node`.
    fn strays(&self, node: Node) -> impl Iterator<Item = &'static str> {
        self.fields.iter().filter(move |it| it.capture_in(node).is_none()).map(|it| it.name)
    }
}

impl Memo<'_, '_> {
    /// The capture that a node only wraps.
    #[inline]
    pub fn wrapped<'t, 's>(&self, node: Node<'t, 's>) -> Option<Node<'t, 's>> {
        let kind = self.kind(node);
        match (kind.has_list, kind.ends_in_marker) {
            (true, _) => None,
            (false, false) => node.only_child(),
            (false, true) => {
                let mut items = before_marker(node);
                items.next().filter(|_| items.next().is_none())
            }
        }
    }

    /// The children of `node`, less a marker at their end.
    #[inline(always)]
    pub fn items<'t, 's>(&self, node: Node<'t, 's>) -> Children<'t, 's> {
        if self.kind(node).ends_in_marker { before_marker(node) } else { node.children() }
    }

    /// The capture that a node passes on as its value. One that has just one of its captures, as
    /// `key value?` may, passes none on.
    #[inline]
    pub fn chosen<'t, 's>(&self, node: Node<'t, 's>) -> Option<Node<'t, 's>> {
        let (inner, kind) = (self.wrapped(node)?, self.kind(node));
        let is_fellow = || {
            node.schema().fellow_captures.binary_search(&(node.kind(), inner.capture_id())).is_ok()
        };
        (kind.names <= 1 + u16::from(kind.ends_in_marker)
            || kind.is_choice && !(kind.has_fellows && is_fellow()))
        .then_some(inner)
    }

    /// Whether `inner`, the only capture of `node`, is just a part of a word or a number that `node`
    /// spells, as `d` is in `[1-9] d?`.
    #[inline]
    pub fn is_fragment(&self, node: Node, inner: Node) -> bool {
        self.kind(node).has_loose_text && goes_on(node, inner)
    }

    /// The outermost layer of `node` that wraps a [fragment](Self::is_fragment).
    #[inline]
    pub fn whole_word<'t, 's>(&self, node: Node<'t, 's>) -> Option<Node<'t, 's>> {
        self.layers(node)
            .find(|&layer| self.wrapped(layer).is_some_and(|it| self.is_fragment(layer, it)))
    }

    /// A node, the one that it wraps, and so on down.
    #[inline]
    pub fn layers<'t, 's>(&self, node: Node<'t, 's>) -> impl Iterator<Item = Node<'t, 's>> + Clone {
        core::iter::successors(Some(node), |&node| self.wrapped(node))
    }

    /// The outermost layer of `node` that has a capture for each of a struct's fields.
    pub fn holder<'t, 's>(
        &self,
        node: Node<'t, 's>,
        fields: &'static [&'static str],
        visitor: &'static str,
    ) -> Result<(Node<'t, 's>, &Layout), DeserializeError> {
        let key = StructKey { fields, visitor };
        let layout = |layer| {
            self.kind(layer).structs.get(key, || {
                let layout = Layout::new(layer, fields);
                let is_sure =
                    |it: &Field| it.capture.as_ref().is_some_and(|it| it.shape == Shape::One);
                self.is_careful
                    .update(|is_careful| is_careful || !layout.fields.iter().all(is_sure));
                layout
            })
        };
        let mut layer = Some(node);
        while let Some(holder) = layer {
            let layout = layout(holder);
            if layout.is_complete || layout.strays(holder).next().is_none() {
                return Ok((holder, layout));
            }
            layer = self.wrapped(holder);
        }
        let nearest = self.layers(node).min_by_key(|&it| layout(it).strays(it).count());
        let nearest = nearest.unwrap_or(node);
        // What a callback has not built this time, it may build another time.
        if !undeclared_captures(nearest).is_empty() {
            return Ok((nearest, layout(nearest)));
        }

        Err(stray_field(nearest, layout(nearest).strays(nearest).next().unwrap_or_default()))
    }

    /// The variant that `node` is, and the layer of it that tells so. With `name_is_used`, its own
    /// name has chosen a variant of an outer enum.
    ///
    /// If there is none, this gives the word for serde to refuse, or to take as `#[serde(other)]`.
    #[inline(always)]
    pub fn variant<'t, 's>(
        &self,
        node: Node<'t, 's>,
        name_is_used: bool,
        variants: &'static [&'static str],
    ) -> (&'t str, Node<'t, 's>) {
        match (!name_is_used).then(|| self.named_variant(node, None, variants)).flatten() {
            Some(variant) => (variant, node),
            None => self.inner_variant(node, name_is_used, variants),
        }
    }

    /// The variant that one of the names of a layer chooses.
    #[inline(always)]
    fn named_variant(
        &self,
        layer: Node,
        label: Option<NameId>,
        variants: &'static [&'static str],
    ) -> Option<&'static str> {
        let kind = self.kind(layer);
        *kind.variants.get(VariantKey { variants, label }, || by_name(layer, kind, label, variants))
    }

    #[inline(never)]
    fn inner_variant<'t, 's>(
        &self,
        node: Node<'t, 's>,
        name_is_used: bool,
        variants: &'static [&'static str],
    ) -> (&'t str, Node<'t, 's>) {
        let mut innermost = node;
        while let Some(layer) = self.wrapped(innermost) {
            if let Some(variant) = self.named_variant(layer, Some(layer.label_id()), variants) {
                return (variant, layer);
            }
            innermost = layer;
        }
        let text =
            (!innermost.has_children()).then(|| self.whole_word(node).unwrap_or(innermost).text());
        if let Some(variant) = text.and_then(|text| find_variant(variants, text)) {
            return (variant, innermost);
        }
        match self.layers(node).skip(name_is_used.into()).find(|&it| self.kind(it).is_alternative) {
            Some(alternative) => (alternative.name(), alternative),
            None => (text.unwrap_or(innermost.name()), innermost),
        }
    }
}

#[cold]
#[inline(never)]
fn by_name(
    layer: Node,
    kind: &Kind,
    label: Option<NameId>,
    variants: &'static [&'static str],
) -> Option<&'static str> {
    let info = layer.info();
    let is_named = matches!(info.class, KindClass::Rule | KindClass::Token);
    // In `atom := NUMBER | "-" atom`, the variant `Atom` is the second alternative, not each.
    let is_variant = label.is_some() || info.captures.iter().all(|it| it.name != info.capture);
    let names = [
        label.map(|label| name_of(layer, label)).filter(|label| !label.is_empty()),
        kind.is_alternative.then(|| layer.name()),
        (is_named && is_variant).then(|| name_of(layer, info.capture)),
    ];
    names.into_iter().flatten().find_map(|name| find_variant(variants, name))
}

/// The children of a node whose kind [ends in a marker](Kind::ends_in_marker), less that.
#[cold]
fn before_marker<'t, 's>(node: Node<'t, 's>) -> Children<'t, 's> {
    let last = node.children().last().map(|last| last.capture_id());
    match last == node.info().captures.last().map(|marker| marker.name) {
        true => node.children().without_last_leaf(),
        false => node.children(),
    }
}

/// Whether the text of `node` goes on from that of `inner` with a letter, a digit or a fraction.
#[cold]
fn goes_on(node: Node, inner: Node) -> bool {
    fn begins_word(mut text: impl Iterator<Item = char>) -> bool {
        match text.next() {
            Some('.') => text.next().is_some_and(|it| it.is_ascii_digit()),
            first => first.is_some_and(char::is_alphanumeric),
        }
    }
    let (text, start) = (node.bytes(), node.span().start);
    let before = text.get(..(inner.span().start - start) as usize).unwrap_or_default();
    let after = text.get((inner.span().end - start) as usize..).unwrap_or_default();
    begins_word(text_at_end(before).chars().rev()) || begins_word(text_at_start(after).chars())
}

#[cold]
fn stray_field(node: Node, field: &str) -> DeserializeError {
    let names = node.info().captures.iter().map(|it| format!("`{}`", name_of(node, it.name)));
    let (name, names) = (node.name(), names.collect::<Vec<_>>().join(", "));
    let names = if names.is_empty() { "none" } else { &names };
    let message = format!("the field `{field}` names no capture of `{name}`, which has {names}");
    DeserializeError::at(node, message)
}

//! Which capture a field means, and which variant a node is.

use super::DeserializeError;
use crate::Node;
use crate::plan::{CaptureInfo, KindClass, KindInfo, NameId, Shape};
use alloc::format;
use alloc::vec::Vec;

/// The one of `choices` that is called `wanted`: exactly, or else apart from case, `-` and `_`.
fn find<'n, T>(choices: impl Iterator<Item = (&'n str, T)> + Clone, wanted: &str) -> Option<T> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    let alike = |name| letters(name).next().is_some() && letters(name).eq(letters(wanted));
    let exact = choices.clone().find(|(name, _)| *name == wanted);
    exact.or_else(|| choices.clone().find(|(name, _)| alike(name))).map(|(_, found)| found)
}

pub(super) fn name_of<'t>(node: Node<'t, '_>, capture: NameId) -> &'t str {
    &node.tree.plan.schema.names[capture.index()]
}

pub(super) fn has_list(node: Node) -> bool {
    node.info().captures.iter().any(|capture| capture.shape == Shape::List)
}

/// The capture that a node only wraps.
pub(super) fn wrapped<'t, 's>(node: Node<'t, 's>) -> Option<Node<'t, 's>> {
    node.only_child().filter(|_| !has_list(node))
}

/// A node, the one that it wraps, and so on down.
pub(super) fn layers<'t, 's>(node: Node<'t, 's>) -> impl Iterator<Item = Node<'t, 's>> + Clone {
    core::iter::successors(Some(node), |&node| wrapped(node))
}

/// The capture that a field names. One that only another alternative of the rule has is optional.
pub(super) fn capture(node: Node, field: &str) -> Option<CaptureInfo> {
    let among = |kind: &KindInfo| {
        find(kind.captures.iter().map(|it| (name_of(node, it.name), it)), field).cloned()
    };
    let own = node.info();
    let in_other_alternatives = || {
        let kinds = node.tree.plan.schema.kinds.iter();
        let mut others =
            kinds.filter(|it| it.class == KindClass::Rule && it.capture == own.capture);
        others.find_map(among).map(|found| CaptureInfo { shape: Shape::Optional, ..found })
    };
    let from_callback = || {
        let name = find(node.children().map(|it| (it.capture_name(), it.capture_id())), field)?;
        Some(CaptureInfo { name, shape: Shape::List })
    };
    among(own).or_else(in_other_alternatives).or_else(from_callback)
}

/// The outermost layer of `node` that has a capture for each field.
pub(super) fn holder<'t, 's>(
    node: Node<'t, 's>,
    fields: &[&str],
) -> Result<Node<'t, 's>, DeserializeError> {
    let strays = |node| fields.iter().filter(move |field| capture(node, field).is_none());
    if let Some(holder) = layers(node).find(|&layer| strays(layer).next().is_none()) {
        return Ok(holder);
    }
    let nearest = layers(node).min_by_key(|&layer| strays(layer).count()).unwrap_or(node);
    let names = nearest.info().captures.iter().map(|it| format!("`{}`", name_of(node, it.name)));
    let names = names.collect::<Vec<_>>().join(", ");
    let (field, name) = (strays(nearest).next().unwrap_or(&""), nearest.name());
    let names = if names.is_empty() { "none" } else { &names };
    let message = format!("the field `{field}` names no capture of `{name}`, which has {names}");
    Err(DeserializeError::at(nearest, message))
}

/// The variant that `node` is, and the layer of it that tells so. With `name_is_used`, its own name
/// has chosen a variant of an outer enum.
///
/// If there is none, this gives the word for serde to refuse, or to take as `#[serde(other)]`.
pub(super) fn variant<'t, 's>(
    node: Node<'t, 's>,
    name_is_used: bool,
    variants: &'static [&'static str],
) -> (&'t str, Node<'t, 's>) {
    let known = |word: &str| find(variants.iter().map(|&variant| (variant, variant)), word);
    let by_name = |layer: Node<'t, 's>| {
        let is_named = matches!(layer.info().class, KindClass::Rule | KindClass::Token);
        let label = layer.label().filter(|_| layer != node);
        // In `atom := NUMBER | "-" atom`, the variant `Atom` is the second alternative, not each.
        let rule = layer.info().capture;
        let is_variant = layer != node || layer.info().captures.iter().all(|it| it.name != rule);
        let rule = (is_named && is_variant).then(|| name_of(layer, rule));
        let names = [label, is_alternative(layer).then(|| layer.name()), rule];
        Some((names.into_iter().flatten().find_map(known)?, layer))
    };
    let candidates = layers(node).skip(name_is_used.into());
    candidates.clone().find_map(by_name).unwrap_or_else(|| {
        let innermost = layers(node).last().unwrap_or(node);
        if let Some(variant) = known(innermost.text()).filter(|_| !innermost.has_children()) {
            return (variant, innermost);
        }
        match candidates.clone().find(|&layer| is_alternative(layer)) {
            Some(alternative) => (alternative.name(), alternative),
            None if innermost.has_children() => (innermost.name(), innermost),
            None => (innermost.text(), innermost),
        }
    })
}

/// Whether a node has its name from a `->`.
pub(super) fn is_alternative(node: Node) -> bool {
    node.info().class == KindClass::Rule && node.name() != name_of(node, node.info().capture)
}

//! Trees that a program builds, from nodes of its own and copies of parsed ones.

use super::builder::{Mark, TreeBuilder};
use super::{DetachedNode, Node, Tree, Visit};
use crate::lexer::replay::TokenOrigin;
use crate::plan::{Content, KindClass, KindId, KindInfo, NameId, Plan, Schema, Shape, Shared, Tag};
use crate::visible;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

/// Builds a node in source order, and its text with it. [`Parser::builder`](crate::Parser::builder)
/// gives one.
///
/// The result is a node like any other, so actions, views, serde and queries take it. For that, each
/// node must have the captures that its rule gives it. The text of a token is not checked. Spans and
/// the places of errors are those of the text that has been built.
///
/// ```
/// use ichor_runtime::{BuildError, DetachedNode, Node};
///
/// /// `operand + 1`, where `expr := NUMBER -> number > left:expr "+" right:expr -> sum`.
/// fn successor(operand: Node) -> Result<DetachedNode, BuildError> {
///     let mut sum = operand.tree().builder();
///     sum.open("sum").label("left").copy(operand).text(" + ");
///     sum.label("right").open("number").token("NUMBER", "1").close();
///     sum.close().finish()
/// }
/// ```
pub struct NodeBuilder {
    plan: Shared<Plan>,
    text: String,
    tree: TreeBuilder,
    /// The nodes that are open, the outermost first.
    open: Vec<Open>,
    /// The capture names of their children so far.
    names: Vec<NameId>,
    /// For the next child.
    label: Option<NameId>,
    /// By `KindId`: its contents, once they have been needed.
    contents: Vec<Option<Vec<Content>>>,
    /// The first mistake. Later calls do nothing.
    error: Option<BuildError>,
}

struct Open {
    tag: Tag,
    first: Mark,
    start: u32,
    /// Where its children begin in `names`.
    names: usize,
}

/// What has been built is no node of the grammar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildError(String);

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&visible(&self.0))
    }
}

impl core::error::Error for BuildError {}

impl Tree<'_> {
    /// The way to build a node of this tree's grammar.
    pub fn builder(&self) -> NodeBuilder {
        NodeBuilder::new(self.plan.clone())
    }
}

impl NodeBuilder {
    pub(crate) fn new(plan: Shared<Plan>) -> Self {
        let (text, tree, open, names, contents) = Default::default();
        Self { plan, text, tree, open, names, label: None, contents, error: None }
    }

    /// Labels the next child. One that can have only one label there gets it without this.
    pub fn label(&mut self, label: &str) -> &mut Self {
        self.step(|this| {
            let index = this.plan.schema.names.iter().position(|name| name == label);
            this.label = Some(NameId::new(
                index.ok_or_else(|| format!("the grammar has no label `{label}`"))?,
            ));
            Ok(())
        })
    }

    /// Starts a node with this [name](Node::name), or `rule/name`. [`Self::close`] ends it.
    pub fn open(&mut self, name: &str) -> &mut Self {
        self.step(|this| {
            let schema = &this.plan.schema;
            let kinds: Vec<_> = schema.kinds_named(name).collect();
            let is_of_rule = |kind: &&KindInfo| {
                schema.names.get(kind.capture.index()).is_some_and(|it| it == name)
            };
            if let Some(alternative) =
                schema.kinds.iter().find(is_of_rule).filter(|_| kinds.is_empty())
            {
                return Err(format!(
                    "the nodes of `{name}` have the names of its alternatives, such as `{}`",
                    alternative.name
                ));
            }
            let tag = this.admit(&kinds, name)?;
            let (first, start) = (this.tree.mark(), this.text.len() as u32);
            this.open.push(Open { tag, first, start, names: this.names.len() });
            Ok(())
        })
    }

    /// Ends the innermost node that is open.
    pub fn close(&mut self) -> &mut Self {
        self.step(|this| {
            if this.label.is_some() {
                return Err("`label` has no child after it".into());
            }
            let node = this.open.pop().ok_or("`close` has no `open` before it")?;
            let may_be_childless = contents(&mut this.contents, &this.plan.schema, node.tag.kind)
                .iter()
                .any(|it| matches!(it, Content::Nothing | Content::Anything));
            check_shapes(
                &this.plan.schema,
                node.tag.kind,
                &this.names[node.names..],
                may_be_childless,
            )?;
            this.names.truncate(node.names);
            this.tree.close_solid(node.tag, node.first, node.start, this.text.len() as u32);
            Ok(())
        })
    }

    /// Adds a captured token, or any other node that has no children.
    pub fn token(&mut self, name: &str, text: &str) -> &mut Self {
        self.open(name).text(text).close()
    }

    /// Adds text that is no capture, such as a keyword, a bracket or a blank.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.step(|this| this.push_text(text))
    }

    /// Adds a copy of a node of the same grammar, with its text and without its label.
    pub fn copy(&mut self, node: Node) -> &mut Self {
        self.step(|this| {
            let schema = &this.plan.schema;
            if node.schema().fingerprint != schema.fingerprint {
                return Err(format!("`{}` is a node of another grammar", node.name()));
            } else if node.has_errors() {
                return Err(format!("`{}` holds a syntax error", node.name()));
            }
            // Each parse has its own ids for the names that callbacks make up.
            let (kinds, names) = (schema.kind_contents.len(), schema.names.len());
            let is_made_up =
                |it: Node| it.kind().index() >= kinds || it.label_id().index() >= names;
            if !core::ptr::eq(node.schema(), schema) && node.descendants().any(is_made_up) {
                return Err(
                    "a node that a callback has named needs the builder of its own tree".into()
                );
            }
            let tag = this.admit(&[node.kind()], node.name())?;
            let shift = (this.text.len() as u32).wrapping_sub(node.span().start);
            this.push_text(node.utf8().ok_or_else(|| {
                format!("`{}` is not UTF-8, as a built text must be", node.name())
            })?)?;
            let mut firsts = Vec::new();
            for visit in node.walk() {
                let Visit::Leave(left) = visit else {
                    firsts.push(this.tree.mark());
                    continue;
                };
                let tag = if left == node { tag } else { Tag::new(left.kind(), left.label_id()) };
                let [start, end] =
                    [left.span().start, left.span().end].map(|it| it.wrapping_add(shift));
                this.tree.close_solid(tag, firsts.pop().unwrap_or_default(), start, end);
            }
            Ok(())
        })
    }

    /// The node that has been built. The builder is then empty, and can build another.
    ///
    /// # Errors
    /// The first mistake: a name that the grammar lacks, a child that cannot stand where it does, a
    /// capture that is absent or repeated, or a node that is still open.
    pub fn finish(&mut self) -> Result<DetachedNode, BuildError> {
        self.step(|this| match this.open.last() {
            Some(node) => {
                Err(format!("`{}` is not closed", this.plan.schema.kind(node.tag.kind).name))
            }
            None if this.names.is_empty() => Err("no node has been built".into()),
            None => Ok(()),
        });
        let fresh =
            Self { contents: core::mem::take(&mut self.contents), ..Self::new(self.plan.clone()) };
        let Self { plan, text, tree, error, .. } = core::mem::replace(self, fresh);
        error.map_or(Ok(()), Err)?;
        Ok(DetachedNode::root_of(text.into(), |text| {
            let mut tree = Tree::new(plan, text, tree);
            tree.token_origin = Some(Arc::new(TokenOrigin::Built));
            tree
        }))
    }

    fn step(&mut self, work: impl FnOnce(&mut Self) -> Result<(), String>) -> &mut Self {
        if self.error.is_none() {
            self.error = work(self).err().map(BuildError);
        }
        self
    }

    fn push_text(&mut self, text: &str) -> Result<(), String> {
        u32::try_from(self.text.len() + text.len()).map_err(|_| "the text is longer than 4 GiB")?;
        self.text.push_str(text);
        Ok(())
    }

    /// Counts a child of the open node, and gives its tag. It is one of `kinds`, which are called `name`.
    fn admit(&mut self, kinds: &[KindId], name: &str) -> Result<Tag, String> {
        let (schema, label) = (&self.plan.schema, self.label.take());
        let given = kinds.iter().map(|&kind| Tag::new(kind, label.unwrap_or(NameId::NONE)));
        let mut tags: Vec<_> = given.collect();
        if tags.is_empty() {
            return Err(format!("the grammar has no node or token `{name}`"));
        }
        if let Some(parent) = self.open.last().map(|open| open.tag.kind) {
            let contents = contents(&mut self.contents, schema, parent);
            let fitting = contents.iter().filter_map(|&content| match content {
                Content::Child(kind, own) if label.is_none_or(|it| it == own) => {
                    Some(Tag::new(kind, own))
                }
                _ => None,
            });
            let fitting: Vec<_> = fitting.filter(|tag| kinds.contains(&tag.kind)).collect();
            if !fitting.is_empty() || !contents.contains(&Content::Anything) {
                tags = fitting;
            }
            if tags.is_empty() {
                let label =
                    label.map(|it| format!("{}:", schema.names[it.index()])).unwrap_or_default();
                return Err(format!(
                    "`{label}{name}` cannot stand in `{}`",
                    schema.kind(parent).name
                ));
            }
        } else if !self.names.is_empty() {
            return Err(format!("`{name}` would be a second root"));
        }
        // Where a child may stand with a label and without one, giving none means none.
        let is_plain = |tag: &Tag| tag.label == NameId::NONE;
        if tags.iter().any(is_plain) {
            tags.retain(is_plain);
        }
        let tag = tags[0];
        if tags.iter().any(|other| other.kind != tag.kind) {
            return Err(format!(
                "`{name}` is ambiguous here: give it a label, or write `rule/{name}`"
            ));
        } else if tags.iter().any(|other| *other != tag) {
            let labels =
                Vec::from_iter(tags.iter().map(|it| &*schema.names[it.label.index()])).join("`, `");
            return Err(format!(
                "`{name}` is ambiguous here: give it one of the labels `{labels}`"
            ));
        }
        self.names.push(if is_plain(&tag) { schema.kind(tag.kind).capture } else { tag.label });
        Ok(tag)
    }
}

fn contents<'c>(
    known: &'c mut Vec<Option<Vec<Content>>>,
    schema: &Schema,
    kind: KindId,
) -> &'c [Content] {
    known.resize(schema.kinds.len(), None);
    known[kind.index()].get_or_insert_with(|| schema.contents_of(kind))
}

/// Checks that children with these capture names keep the promises of their parent's typed view.
fn check_shapes(
    schema: &Schema,
    kind: KindId,
    names: &[NameId],
    may_be_childless: bool,
) -> Result<(), String> {
    let kind = schema.kind(kind);
    for capture in kind.captures.iter() {
        let count = names.iter().filter(|&&name| name == capture.name).count();
        let wanted = match capture.shape {
            Shape::One if count != 1 => "one",
            Shape::Optional if count > 1 => "at most one",
            _ => continue,
        };
        let name = &schema.names[capture.name.index()];
        return Err(format!("`{}` has {wanted} `{name}`, and was given {count}", kind.name));
    }
    let is_leaf = matches!(kind.class, KindClass::Token | KindClass::Anonymous);
    if names.is_empty() && !may_be_childless && !is_leaf {
        return Err(format!("`{}` always has a capture, and was given none", kind.name));
    }
    Ok(())
}

//! The tables that every step adds to: kinds, names, patterns and callbacks.

use super::shapes::Shapes;
use super::symbols::Symbols;
use super::{MOST_IDS, Result, at_most, contents, literals, patterns, spelling};
use crate::front::model::{KindOrigin, Part, Pattern, PatternDefinition, Rule, Source};
use ichor_ir::{CallbackKey, CharSet, Expr, ExprKind, Literal, Native, NativeRole, Span};
use ichor_runtime::internal::plan::{
    CallbackId, CallbackInfo, CallbackRole, KindClass, KindId, KindInfo, NameId, PatternId, RuleId,
    RuleInfo, Schema, StackOperation,
};
use indexmap::IndexSet;
use std::collections::HashMap;

/// A mode's table grows with the number of modes that it lists.
const MOST_MODES: usize = 1000;

/// What makes two mentions one kind.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum KindKey<'g> {
    /// A rule, and the `->` name of the alternative. The instances of a rule share their kinds.
    Node(RuleId, Option<&'g str>),
    /// A label and a body. `lr` needs equal groups to be one kind, so that it can share their list.
    Group(NameId, Vec<Part>),
    Token(usize),
    String(Vec<CharSet>),
    SoftKeyword(Vec<CharSet>),
    /// A class, a regex or `.`, as it is spelt.
    Characters(String),
}

pub(super) struct Tables<'s, 'g> {
    pub symbols: &'s Symbols<'g>,
    pub kinds: Vec<KindInfo>,
    pub origins: Vec<KindOrigin>,
    pub patterns: Vec<PatternDefinition>,
    pub callbacks: Vec<CallbackInfo>,
    /// By token index: what matches each token that has a body and is used.
    pub sources: Vec<Option<Source>>,
    names: IndexSet<&'g str>,
    kind_ids: HashMap<KindKey<'g>, KindId>,
    leaf_patterns: HashMap<KindId, PatternId>,
    native_ids: HashMap<(Span, &'g CallbackKey), CallbackId>,
}

impl<'s, 'g> Tables<'s, 'g> {
    /// Tables that hold the reserved kinds and the bodies of the tokens.
    pub fn new(symbols: &'s Symbols<'g>) -> Result<Self> {
        let root = symbols.grammar.root.span;
        at_most(MOST_IDS, symbols.rules.len(), "rules", root)?;
        at_most(MOST_MODES, symbols.modes.len(), "modes", root)?;
        let reserved = ["error", "missing", "end of input"];
        let mut tables = Self {
            symbols,
            kinds: reserved.map(|name| kind_info(name.to_owned(), KindClass::Reserved)).into(),
            origins: vec![KindOrigin::default(); KindId::RESERVED],
            patterns: Vec::new(),
            callbacks: Vec::new(),
            sources: Vec::new(),
            names: IndexSet::from([""]),
            kind_ids: HashMap::new(),
            leaf_patterns: HashMap::new(),
            native_ids: HashMap::new(),
        };
        patterns::lower_tokens(&mut tables)?;
        Ok(tables)
    }

    pub fn name(&mut self, text: &'g str, span: Span) -> Result<NameId> {
        let (index, _) = self.names.insert_full(text);
        at_most(MOST_IDS, index, "names", span)?;
        Ok(NameId::new(index))
    }

    /// The kind with this key. If it is new, `describe` says what it is.
    pub fn kind(
        &mut self,
        key: KindKey<'g>,
        describe: impl FnOnce() -> (KindInfo, KindOrigin),
    ) -> Result<KindId> {
        let key = match key {
            KindKey::Node(rule, name) => KindKey::Node(self.symbols.first_instance(rule), name),
            other => other,
        };
        if let Some(&id) = self.kind_ids.get(&key) {
            return Ok(id);
        }
        let (info, origin) = describe();
        at_most(MOST_IDS, self.kinds.len(), "kinds of node and leaf", origin.span)?;
        let id = KindId::new(self.kinds.len());
        self.kinds.push(info);
        self.origins.push(origin);
        self.kind_ids.insert(key, id);
        Ok(id)
    }

    /// The leaf that the token with this index makes.
    pub fn token_leaf(&mut self, index: usize) -> Result<KindId> {
        let (&name, token) = self.symbols.tokens.get_index(index).expect("a token's index");
        let span = token.span.unwrap_or_default();
        let capture = self.name(name, span)?;
        self.kind(KindKey::Token(index), || {
            let info = KindInfo {
                capture,
                expected: token.string().map_or_else(|| name.to_owned(), spelling::string).into(),
                fixed_text: token.fixed_text.as_ref().map(|string| string.text.clone().into()),
                ..kind_info(name.to_owned(), KindClass::Token)
            };
            let docs = token.definition.map(|token| token.docs.clone()).unwrap_or_default();
            (info, KindOrigin { span, docs, rule: None })
        })
    }

    /// The leaf of a string, soft keyword, class, regex or `.` in a rule.
    pub fn anonymous_leaf(&mut self, expr: &Expr) -> Result<KindId> {
        let text = |literal: &Literal| Some(literal.text.clone().into());
        let (key, name, fixed_text) = match &expr.kind {
            ExprKind::Literal(it) => {
                (KindKey::String(it.char_sets().collect()), spelling::string(it), text(it))
            }
            ExprKind::SoftKeyword(it) => (
                KindKey::SoftKeyword(it.char_sets().collect()),
                spelling::soft_keyword(it),
                text(it),
            ),
            _ => {
                let spelt = spelling::characters(expr);
                let name = spelling::shortened(&spelt);
                (KindKey::Characters(spelt), name, None)
            }
        };
        self.kind(key, || {
            let info = KindInfo { fixed_text, ..kind_info(name, KindClass::Anonymous) };
            (info, KindOrigin { span: expr.span, ..KindOrigin::default() })
        })
    }

    /// The pattern of `expr`, whose anonymous leaf is `leaf`.
    pub fn leaf_pattern(&mut self, leaf: KindId, expr: &Expr) -> PatternId {
        *self.leaf_patterns.entry(leaf).or_insert_with(|| {
            let body: Pattern = patterns::lower(expr, self.symbols, &self.sources);
            self.patterns.push(PatternDefinition { name: None, span: expr.span, body });
            PatternId::new(self.patterns.len() - 1)
        })
    }

    pub fn callback(
        &mut self,
        key: &CallbackKey,
        role: CallbackRole,
        span: Span,
    ) -> Result<CallbackId> {
        at_most(MOST_IDS, self.callbacks.len(), "callbacks", span)?;
        let (module, function) = (key.module.clone().into(), key.function.clone().into());
        let (rules, kinds, names) = Default::default();
        self.callbacks.push(CallbackInfo {
            module,
            function,
            role,
            rules,
            kinds,
            names,
            nullable: false,
        });
        Ok(CallbackId::new(self.callbacks.len() - 1))
    }

    /// The callback of the `@native` at `span`. The copies of a hidden rule share it.
    pub fn native(
        &mut self,
        native: &'g Native,
        role: CallbackRole,
        span: Span,
    ) -> Result<CallbackId> {
        if let Some(&id) = self.native_ids.get(&(span, &native.key)) {
            return Ok(id);
        }
        let (role, names) = match &native.role {
            NativeRole::Written => (role, &[][..]),
            NativeRole::Predicate(labels) => (CallbackRole::Predicate, &labels[..]),
            NativeRole::Stack(operation) => stack_role(operation),
        };
        let id = self.callback(&native.key, role, span)?;
        self.callbacks[id.index()].names = names.iter().map(|name| name.clone().into()).collect();
        self.callbacks[id.index()].rules = self.rule_ids(&native.rules).into();
        self.callbacks[id.index()].nullable = native.nullable;
        self.native_ids.insert((span, &native.key), id);
        Ok(id)
    }

    pub fn rule_ids(&self, names: &[ichor_ir::Name]) -> Vec<RuleId> {
        names.iter().map(|name| self.symbols.rule(&name.text)).collect()
    }

    /// Moves the kinds into the schema.
    pub fn schema(&mut self, rules: &[Rule], shapes: Shapes) -> Schema {
        let grammar = self.symbols.grammar;
        let rule_info = |rule: &Rule| {
            let written = &grammar.rules[self.symbols.rule(&rule.name).index()];
            let display_name = written.display_name.clone().map(Into::into);
            RuleInfo { name: rule.name.clone().into(), display_name, hidden: rule.hidden }
        };
        let [kind_contents, rule_contents] = contents::tables(rules, self.kinds.len());
        let mut schema = Schema {
            kind_contents,
            rule_contents,
            fellow_captures: shapes.fellow_captures.into(),
            signed: shapes.signed.into(),
            name: grammar.name.clone().into(),
            fingerprint: 0,
            literals: literals::kinds(rules, &self.kinds, &self.patterns).into(),
            rules: rules.iter().map(rule_info).collect(),
            names: self.names.iter().map(|&name| name.to_owned().into()).collect(),
            kinds: std::mem::take(&mut self.kinds).into(),
        };
        schema.fingerprint = fingerprint(&schema);
        schema
    }
}

/// The role of an operation on the stack of texts, and the literal that it pushes.
fn stack_role(operation: &ichor_ir::StackOperation) -> (CallbackRole, &[String]) {
    use ichor_ir::StackOperation as Written;
    let operation = match operation {
        Written::PushLiteral(text) => {
            return (CallbackRole::Stack(StackOperation::PushLiteral), std::slice::from_ref(text));
        }
        Written::Mark => StackOperation::Mark,
        Written::Push => StackOperation::Push,
        Written::PushPlace => StackOperation::PushPlace,
        Written::StartTurn => StackOperation::StartTurn,
        Written::EndTurn => StackOperation::EndTurn,
        Written::Drop => StackOperation::Drop,
        Written::Peek => StackOperation::Peek,
        Written::Pop => StackOperation::Pop,
        Written::PeekAll => StackOperation::PeekAll,
        Written::PopAll => StackOperation::PopAll,
        Written::PeekSlice(start, end) => StackOperation::PeekSlice(*start, *end),
    };
    (CallbackRole::Stack(operation), &[])
}

/// A kind that is not captured by name and has no captures.
pub(super) fn kind_info(name: String, class: KindClass) -> KindInfo {
    let (expected, captures) = (name.clone().into(), Default::default());
    KindInfo {
        name: name.into(),
        class,
        capture: NameId::NONE,
        expected,
        fixed_text: None,
        captures,
    }
}

/// FNV-1a. Not `Hash`, whose bytes differ between the machine that generates a parser and the one
/// that runs it.
fn fingerprint(schema: &Schema) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut add = |text: &str, numbers: [u16; 2]| {
        // No text holds the byte 0xff.
        for byte in text.bytes().chain([0xff]).chain(numbers.into_iter().flat_map(u16::to_le_bytes))
        {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    };
    add(&schema.name, [schema.names.len() as u16, schema.rules.len() as u16]);
    schema.names.iter().for_each(|name| add(name, [0, 0]));
    schema.rules.iter().for_each(|rule| add(&rule.name, [rule.hidden.into(), 0]));
    for kind in schema.kinds.iter() {
        add(&kind.name, [kind.class as u16, kind.capture.0]);
        add(&kind.expected, [kind.captures.len() as u16, 0]);
        kind.captures.iter().for_each(|capture| add("", [capture.name.0, capture.shape as u16]));
    }
    hash
}

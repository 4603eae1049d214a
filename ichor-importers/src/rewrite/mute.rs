//! Makes muted parts plain text, by pointing their calls at hidden copies of the rules.

use std::collections::HashMap;

use ichor_ir::{Expr, ExprKind, Name, Rule};

use crate::exprs;
use crate::rule_graph::{Namer, Rules, bodies_mut};

struct Muter<'a> {
    namer: &'a mut Namer,
    /// The name of each rule's hidden copy.
    copies: HashMap<String, String>,
    pending: Vec<String>,
}

/// Replaces every [`exprs::muted`] part. A rule that only such parts call is left only as a copy.
pub fn mute(rules: &mut Rules) {
    let written = rules.by_name.len();
    let mut muter = Muter { namer: &mut rules.namer, copies: HashMap::new(), pending: Vec::new() };
    let originals = rules.by_name.clone();
    for body in rules.by_name.values_mut().flat_map(bodies_mut) {
        muter.rewrite(body, false);
    }
    while let Some(name) = muter.pending.pop() {
        let original = &originals[&name];
        let name = Name { text: muter.copies[&name].clone(), ..original.name };
        let mut copy = Rule { name, hidden: true, node_name: None, ..original.clone() };
        bodies_mut(&mut copy).for_each(|body| muter.rewrite(body, true));
        rules.by_name.insert(copy.name.text.clone(), copy);
    }
    let copies = muter.copies;
    let is_wanted = |&index: &usize| {
        let name = &rules.by_name[index].name.text;
        *name == rules.root.text || !copies.contains_key(name)
    };
    rules.retain(rules.reached_from((0..written).filter(is_wanted)));
    for (original, copy) in &copies {
        if rules.by_name.contains_key(original)
            && let Some(copy) = rules.by_name.get_mut(copy)
        {
            copy.docs.clear();
        }
    }
}

impl Muter<'_> {
    fn rewrite(&mut self, expr: &mut Expr, muted: bool) {
        let is_label = matches!(expr.kind, ExprKind::Capture(..) | ExprKind::Group(_));
        if exprs::is_muted(expr) || muted && is_label {
            *expr = exprs::take(&mut expr.children_mut()[0]);
            return self.rewrite(expr, true);
        }
        if let (ExprKind::Rule(name), true) = (&mut expr.kind, muted) {
            let copy = self.copies.entry(name.clone()).or_insert_with(|| {
                self.pending.push(name.clone());
                self.namer.fresh(&format!("_{name}"))
            });
            name.clone_from(copy);
        }
        for child in expr.children_mut() {
            self.rewrite(child, muted);
        }
    }
}

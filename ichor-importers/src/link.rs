//! Joins a grammar's files into one set of rules, in which each name means one thing.
//!
//! A name is looked for in the file that uses it, then among the notation's built-in rules, then
//! in the other files in order. So two standards may each keep their own `comment`.

use std::collections::HashMap;

use ichor_ir::{Branch, Code, Diagnostic, Expr, ExprKind, FileId, Name, Rule, Span, Style, Token};
use indexmap::IndexMap;

use crate::cursor::Expansion;
use crate::document::Document;
use crate::rule_graph::{Fault, Namer, Rules, bodies_mut, body_of};
use crate::{Fallible, Request, exprs, read};

/// A rule's place in [`Linker::rules`].
type RuleId = usize;

/// The rules of one file.
struct Scope {
    file: FileId,
    style: Style,
    by_key: IndexMap<String, RuleId>,
    /// For files in other notations, whose habits of spelling differ.
    by_loose_key: HashMap<String, RuleId>,
}

struct Linker<'a> {
    scopes: Vec<Scope>,
    rules: Vec<Rule>,
    /// Each rule's name in its file. In `rules`, names are made distinct.
    spellings: Vec<String>,
    /// Where a rule is described in words, the rule of another file that stands in for it.
    replacements: HashMap<RuleId, RuleId>,
    built_in: HashMap<(Style, String), RuleId>,
    aether_tokens: HashMap<String, &'a Token>,
    namer: Namer,
    faults: Vec<Fault>,
    /// What the names that the notation reserves have stood for.
    expansion: Expansion,
}

/// Gives the rules that may be needed, and what is wrong with any of them.
pub fn link(documents: &[Document], request: &Request) -> Fallible<(Rules, Vec<Fault>)> {
    let tokens = request.aether.iter().rev().flat_map(|grammar| &grammar.tokens);
    let mut linker = Linker {
        scopes: Vec::new(),
        rules: Vec::new(),
        spellings: Vec::new(),
        replacements: HashMap::new(),
        built_in: HashMap::new(),
        aether_tokens: tokens.map(|token| (loose_key(&token.name.text), token)).collect(),
        namer: Namer::default(),
        faults: Vec::new(),
        expansion: Expansion::default(),
    };
    let mut extensions = Vec::new();
    for (document, (file, _)) in documents.iter().zip(request.sources.iter()) {
        let (by_key, by_loose_key) = (IndexMap::new(), HashMap::new());
        linker.scopes.push(Scope { file, style: document.style, by_key, by_loose_key });
        for definition in &document.definitions {
            match definition.extends {
                true => extensions.push(definition.rule.clone()),
                false => linker.define(definition.rule.clone()),
            }
        }
    }
    for extension in extensions {
        linker.extend(extension);
    }
    linker.replace_described_rules();
    let root = linker.root(&documents[0], request.root)?;
    let mut wanted: Vec<RuleId> = linker.scopes[0].by_key.values().copied().collect();
    wanted.retain(|id| !linker.replacements.contains_key(id));
    let root = match &documents[0].leading {
        Some(blanks) => linker.lead_with(blanks, root),
        None => root,
    };
    wanted.push(root);
    for id in 0..linker.rules.len() {
        linker.resolve_body(id)?;
    }

    let by_name = linker.rules.into_iter().map(|rule| (rule.name.text.clone(), rule));
    let by_name: IndexMap<String, Rule> = by_name.collect();
    let is_implied = |name: &&String| documents[0].style == Style::Pest && read::is_skipped(name);
    let implied: Vec<String> = by_name.keys().filter(is_implied).cloned().collect();
    wanted.extend(implied.iter().filter_map(|name| by_name.get_index_of(name)));
    let root = by_name[root].name.clone();
    let mut rules = Rules { root, implied, by_name, namer: linker.namer };
    rules.retain(rules.reached_from(wanted));
    Ok((rules, linker.faults))
}

/// What is left of a name once the notation's freedoms of spelling are taken out.
fn key(style: Style, name: &str) -> String {
    match style {
        Style::Abnf => name.to_ascii_lowercase(),
        Style::Ebnf => name.split_whitespace().collect(),
        Style::Bnf => exprs::single_spaced(name.trim_start_matches('<').trim_end_matches('>')),
        _ => name.to_owned(),
    }
}

fn loose_key(name: &str) -> String {
    name.chars().filter(|next| next.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Linker<'_> {
    fn scope_of(&self, span: Span) -> usize {
        self.scopes.iter().position(|scope| scope.file == span.file).unwrap_or(0)
    }

    fn add(&mut self, mut rule: Rule) -> RuleId {
        let spelling = rule.name.text;
        rule.name.text = self.namer.fresh(&spelling);
        rule.node_name = (rule.name.text != spelling).then(|| spelling.clone());
        self.spellings.push(spelling);
        self.rules.push(rule);
        self.rules.len() - 1
    }

    fn fault(&mut self, owner: RuleId, fault: Diagnostic) {
        self.faults.push((self.rules[owner].name.text.clone(), fault));
    }

    fn define(&mut self, rule: Rule) {
        let (scope, name) = (self.scope_of(rule.name.span), rule.name.clone());
        let style = self.scopes[scope].style;
        let Some(first) = self.in_file(scope, &name.text) else {
            let id = self.add(rule);
            self.scopes[scope].by_key.insert(key(style, &name.text), id);
            self.scopes[scope].by_loose_key.entry(loose_key(&name.text)).or_insert(id);
            return;
        };
        if matches!(style, Style::Bnf | Style::Ebnf | Style::Yacc | Style::Yecc) {
            return self.add_alternatives(first, rule);
        }
        // Standards print a rule in their text, and again in an appendix.
        let (old, new) = (&self.rules[first].levels[0].branches, &rule.levels[0].branches);
        let is_same = |(old, new): (&Branch, &Branch)| exprs::same(&old.body, &new.body);
        if old.len() != new.len() || !old.iter().zip(new).all(is_same) {
            let help = match style {
                Style::Abnf => "write `=/` to add alternatives; names are the same in any case",
                _ => "rename one of them, or join them as alternatives",
            };
            let message = format!("`{}` is defined twice", name.text);
            let fault = Diagnostic::error(Code::Redefined, name.span, message, help);
            self.fault(first, fault.related(self.rules[first].name.span, "first defined here"));
        }
    }

    fn add_alternatives(&mut self, id: RuleId, mut more: Rule) {
        let rule = &mut self.rules[id];
        rule.levels[0].branches.append(&mut more.levels[0].branches);
        if !rule.docs.is_empty() && !more.docs.is_empty() {
            rule.docs.push('\n');
        }
        rule.docs.push_str(&more.docs);
    }

    fn extend(&mut self, extension: Rule) {
        let name = extension.name.clone();
        if let Some(base) = self.find(&name.text, name.span) {
            return self.add_alternatives(base, extension);
        }
        self.define(extension);
        let message = format!("`=/` adds to `{}`, which is not defined", name.text);
        let fault = Diagnostic::error(Code::Undefined, name.span, message, SUPPLY);
        self.fault(self.rules.len() - 1, fault);
    }

    fn in_file(&self, scope: usize, name: &str) -> Option<RuleId> {
        let scope = &self.scopes[scope];
        scope.by_key.get(&key(scope.style, name)).copied()
    }

    /// The first definition of `name` outside `user`. One that is not only prose is preferred.
    fn in_other_files(&self, user: usize, name: &str) -> Option<RuleId> {
        let others = (0..self.scopes.len()).filter(|&scope| scope != user);
        let found = others.filter_map(|scope| {
            let foreign = self.scopes[scope].style != self.scopes[user].style;
            let loose = || self.scopes[scope].by_loose_key.get(&loose_key(name)).copied();
            self.in_file(scope, name).or_else(|| loose().filter(|_| foreign))
        });
        found.min_by_key(|&id| self.whole_prose(id).is_some())
    }

    fn built_in(&mut self, name: &str, used_at: Span) -> Option<RuleId> {
        let style = self.scopes[self.scope_of(used_at)].style;
        let key = (style, key(style, name));
        if let Some(&known) = self.built_in.get(&key) {
            return Some(known);
        }
        let id = self.add(read::built_in_rule(style, name, used_at)?);
        self.built_in.insert(key, id);
        Some(id)
    }

    fn find(&mut self, name: &str, used_at: Span) -> Option<RuleId> {
        let scope = self.scope_of(used_at);
        let own = self.in_file(scope, name);
        let id = own.or_else(|| self.built_in(name, used_at));
        let id = id.or_else(|| self.in_other_files(scope, name))?;
        Some(self.replacements.get(&id).copied().unwrap_or(id))
    }

    fn whole_prose(&self, id: RuleId) -> Option<&str> {
        let mut branches = self.rules[id].branches();
        exprs::as_prose(&branches.next()?.body).filter(|_| branches.next().is_none())
    }

    /// The rule that words such as `host, see [RFC3986]`, in the rule `owner`, refer to.
    fn find_described(&mut self, words: &str, at: Span, owner: RuleId) -> Option<RuleId> {
        let (scope, name) = (self.scope_of(at), described_name(words));
        // With a reference to another standard, the file's own rule of that name is not meant.
        let own = self.in_file(scope, name).filter(|&id| id != owner && name == words);
        let id = own.or_else(|| self.built_in(name, at)).or_else(|| {
            self.in_other_files(scope, name).filter(|&id| self.whole_prose(id).is_none())
        })?;
        Some(self.replacements.get(&id).copied().unwrap_or(id))
    }

    /// Lets another file's rule of the same name stand in for one with prose that leads nowhere,
    /// or only to that rule.
    fn replace_described_rules(&mut self) {
        for id in 0..self.rules.len() {
            let (name, span) = (self.spellings[id].clone(), self.rules[id].name.span);
            let described: Vec<(String, Span)> =
                prose_in(&self.rules[id]).map(|(words, span)| (words.to_owned(), span)).collect();
            if described.is_empty() {
                continue;
            }
            let other = self.in_other_files(self.scope_of(span), &name);
            let other = other.filter(|&other| prose_in(&self.rules[other]).next().is_none());
            let Some(other) = other.or_else(|| self.built_in(&name, span)) else { continue };
            let is_whole = self.whole_prose(id).is_some();
            if described.iter().any(|(words, at)| {
                self.find_described(words, *at, id).is_none_or(|it| it == other && is_whole)
            }) {
                self.replacements.insert(id, other);
            }
        }
    }

    fn root(&mut self, main: &Document, wanted: Option<&str>) -> Fallible<RuleId> {
        let start = Span::new(FileId::MAIN, 0..0);
        let implicit = |name: &Name| main.style == Style::Pest && read::is_skipped(&name.text);
        let names = main.definitions.iter().map(|definition| &definition.rule.name);
        let asked = wanted.map(|text| Name { text: text.to_owned(), span: start });
        let default = main.root.as_ref().or(names.min_by_key(|name| implicit(name)));
        let Some(name) = asked.as_ref().or(default) else {
            let help = format!("define a rule in the notation `{}`", main.style.name());
            return Err(crate::errors::syntax_error(start, "the file has no rules", help));
        };
        self.find(&name.text, name.span).ok_or_else(|| {
            let message = format!("the root `{}` is not defined", name.text);
            let help = self.near_miss(0, &name.text);
            let help = help.unwrap_or_else(|| "name a rule, spelled as in the file".to_owned());
            Diagnostic::error(Code::Undefined, name.span, message, help).into()
        })
    }

    /// A root that lets `blanks` come first. If `root` is also called, it stays as it is.
    fn lead_with(&mut self, blanks: &str, mut root: RuleId) -> RuleId {
        let spelling = &self.spellings[root];
        let branches = self.rules.iter().flat_map(Rule::branches);
        if branches.flat_map(|branch| exprs::calls(&branch.body)).any(|name| name == spelling) {
            let name = Name { text: spelling.clone(), ..self.rules[root].name };
            root = self.add(Rule { name, docs: String::new(), ..self.rules[root].clone() });
        }
        let rule = &mut self.rules[root];
        let (body, span) = (body_of(rule), Span::new(FileId::MAIN, 0..0));
        let whole = body.span;
        let body = exprs::sequence([exprs::rule(blanks, span), body], whole);
        rule.levels = Rule::new(rule.name.clone(), [body]).levels;
        root
    }

    fn near_miss(&self, scope: usize, name: &str) -> Option<String> {
        let &near = self.scopes[scope].by_loose_key.get(&loose_key(name))?;
        Some(format!("the file spells it `{}`", self.spellings[near]))
    }

    fn resolve_body(&mut self, id: RuleId) -> Fallible<()> {
        let (mut rule, mut outcome) = (self.rules[id].clone(), Ok(()));
        for body in bodies_mut(&mut rule) {
            exprs::edit_upwards(body, &mut |part| {
                if outcome.is_ok() {
                    outcome = self.resolve(part, id);
                }
            });
        }
        self.rules[id] = rule;
        outcome
    }

    fn resolve(&mut self, part: &mut Expr, owner: RuleId) -> Fallible<()> {
        let (name, found) = match (&part.kind, exprs::as_prose(part)) {
            (ExprKind::Rule(name), _) => (name.as_str(), self.find(name, part.span)),
            (_, Some(words)) => {
                (described_name(words), self.find_described(words, part.span, owner))
            }
            _ => return Ok(()),
        };
        let style = self.scopes[self.scope_of(part.span)].style;
        let token = |name| self.aether_tokens.get(&loose_key(name)).copied();
        let token = token(name)
            .or_else(|| self.whole_prose(owner).and_then(|_| token(&self.spellings[owner])));
        if let Some(id) = found {
            part.kind = ExprKind::Rule(self.rules[id].name.text.clone());
        } else if let Some(built_in) = read::built_in_expr(style, name, part.span) {
            self.expansion.add(exprs::bytes(&built_in), part.span)?;
            *part = built_in;
        } else if let Some(token) = token.filter(|_| !matches!(style, Style::Yacc | Style::Yecc)) {
            part.kind = ExprKind::Token(token.name.text.clone());
        } else {
            let fault = match exprs::as_prose(part) {
                Some(words) => self.described_fault(words, part.span, owner),
                None => self.undefined_fault(name, part.span),
            };
            self.fault(owner, fault);
            // The name may be that of a rule in a file that this one cannot see.
            *part = exprs::empty(part.span);
        }
        Ok(())
    }

    fn described_fault(&self, words: &str, span: Span, owner: RuleId) -> Diagnostic {
        let owner = &self.spellings[owner];
        let named = described_name(words);
        let wanted = if named.contains(' ') || named.is_empty() { owner } else { named };
        let message = format!("`{owner}` is described in words: {words}");
        let help = format!("give a file that defines `{wanted}` with `--with FILE`");
        Diagnostic::error(Code::Prose, span, message, help)
    }

    fn undefined_fault(&self, name: &str, span: Span) -> Diagnostic {
        let scope = self.scope_of(span);
        let style = self.scopes[scope].style;
        let help = match style {
            Style::Yacc => "give it a rule, or declare it with `%token`",
            Style::Yecc => "give it a rule, or list it under `Terminals`",
            _ => SUPPLY,
        };
        let message = format!("`{name}` is not defined");
        let mut fault = Diagnostic::error(Code::Undefined, span, message, help);
        fault.notes.extend(self.near_miss(scope, name));
        if style == Style::Ebnf && name.split(' ').all(|word| self.in_file(scope, word).is_some()) {
            fault.notes.push("a name may hold spaces, so a sequence needs commas".to_owned());
        }
        fault
    }
}

const SUPPLY: &str = "define it, or give a file that does with `--with FILE`";

fn prose_in(rule: &Rule) -> impl Iterator<Item = (&str, Span)> {
    let parts = rule.branches().flat_map(|branch| branch.body.descendants());
    parts.filter_map(|part| Some((exprs::as_prose(part)?, part.span)))
}

/// The name at the head of a reference to another standard, or else all the words.
fn described_name(words: &str) -> &str {
    let marks = [",", ";", " see ", " as ", " defined ", " from ", " in ", " [", " (", " RFC"];
    let end = marks.iter().filter_map(|mark| words.find(mark)).min();
    &words[..end.unwrap_or(words.len())]
}

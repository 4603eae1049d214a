//! Makes an *instance* for each way that a rule or token with parameters is used: a plain
//! definition, named as in `e<!()>`, whose body has the arguments in place of the parameters.

use super::switches::{Switches, setting};
use super::{Origins, arity, has_labels, is_bare_name, reach, token_body};
use crate::front::aether::lexer::is_token_name;
use ichor_ir::{
    Code, Diagnostic, ExpansionId, Expr, ExprKind, FileId, Grammar, Limits, Name, Rule, SharedSort,
    Span, Token, TokenBody,
};
use ichor_runtime::Quoted;
use std::collections::{HashMap, HashSet, VecDeque};

const MOST_INSTANCES: usize = 10_000;
/// In characters. The arguments in the name of an instance are cut short there.
const LONGEST_NAME: usize = 60;

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// `written`, whose own file is `file`, without parameters or switches, unless an error is reported.
pub(crate) fn expand(
    written: &Grammar,
    file: FileId,
    limits: &Limits,
    origins: &mut Origins,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Grammar> {
    let earlier = diagnostics.len();
    arity::check(written, diagnostics);
    if diagnostics[earlier..].iter().any(Diagnostic::is_error) {
        return None;
    }
    let rules = written.rules.iter().enumerate().map(|(at, it)| (at, Definition::Rule(it)));
    let tokens = written.tokens.iter().enumerate().map(|(at, it)| (at, Definition::Token(it)));
    let (plain, templates): (Vec<_>, Vec<_>) =
        rules.chain(tokens).partition(|(_, it)| it.parameters().is_empty());
    let job = |(position, definition): (usize, _)| Job {
        definition,
        position,
        arguments: Vec::new(),
        instance: None,
    };
    let mut expander = Expander {
        limits,
        origins,
        switches: Switches::named(written),
        templates: templates.into_iter().rev().map(|it| (it.1.name().text.as_str(), it)).collect(),
        instances: HashMap::new(),
        names: HashSet::new(),
        jobs: plain.into_iter().map(job).collect(),
        parts: 0,
    };
    let mut grammar = expander.run(written).map_err(|problem| diagnostics.push(*problem)).ok()?;
    expander.switches.propagate(&mut grammar);
    reach::prune(&mut grammar, file);
    Some(grammar)
}

#[derive(Clone, Copy)]
enum Definition<'g> {
    Rule(&'g Rule),
    Token(&'g Token),
}

impl<'g> Definition<'g> {
    fn name(self) -> &'g Name {
        match self {
            Self::Rule(Rule { name, .. }) | Self::Token(Token { name, .. }) => name,
        }
    }

    fn parameters(self) -> &'g [Name] {
        match self {
            Self::Rule(Rule { parameters, .. }) | Self::Token(Token { parameters, .. }) => {
                parameters
            }
        }
    }
}

/// A definition to write into the expanded grammar.
struct Job<'g> {
    definition: Definition<'g>,
    /// The definition's place among the written rules or tokens. Its instances take that place.
    position: usize,
    arguments: Vec<Expr>,
    /// The name of the instance, with a span in its expansion.
    instance: Option<Name>,
}

/// What the parameters of one expansion stand for.
struct Bindings<'b> {
    arguments: HashMap<&'b str, &'b Expr>,
    expansion: Option<ExpansionId>,
}

impl<'b> Bindings<'b> {
    fn new(of: Definition<'b>, arguments: &'b [Expr], expansion: Option<ExpansionId>) -> Self {
        let parameters = of.parameters().iter().map(|parameter| parameter.text.as_str());
        Self { arguments: parameters.zip(arguments).collect(), expansion }
    }
}

struct Expander<'g, 'o> {
    limits: &'g Limits,
    origins: &'o mut Origins,
    switches: Switches,
    /// The definitions that have parameters, with their positions.
    templates: HashMap<&'g str, (usize, Definition<'g>)>,
    /// The name of the instance for each template and its arguments, without their spans.
    instances: HashMap<(&'g str, Vec<Expr>), String>,
    names: HashSet<String>,
    jobs: VecDeque<Job<'g>>,
    /// The expressions in all expansions so far.
    parts: u64,
}

impl<'g> Expander<'g, '_> {
    fn run(&mut self, written: &Grammar) -> Result<Grammar> {
        let (mut rules, mut tokens) = (Vec::new(), Vec::new());
        while let Some(Job { definition, position, arguments, instance }) = self.jobs.pop_front() {
            let name = instance.unwrap_or_else(|| definition.name().clone());
            let expansion = name.span.expansion;
            let bindings = Bindings::new(definition, &arguments, expansion);
            match definition {
                Definition::Rule(rule) => {
                    let node_name = expansion.map(|_| rule.name.text.clone());
                    let mut rule = Rule { name, node_name, parameters: Vec::new(), ..rule.clone() };
                    for branch in rule.levels.iter_mut().flat_map(|level| &mut level.branches) {
                        self.body(&mut branch.body, &bindings, false)?;
                        branch.transparent = branch.transparent.map(|at| Span { expansion, ..at });
                    }
                    rules.push((position, rule));
                }
                Definition::Token(token) => {
                    let mut token = Token { name, parameters: Vec::new(), ..token.clone() };
                    if let TokenBody::Pattern(body) = &mut token.body {
                        self.body(body, &bindings, true)?;
                    }
                    tokens.push((position, token));
                }
            }
        }
        Ok(Grammar { rules: in_order(rules), tokens: in_order(tokens), ..written.clone() })
    }

    fn body(&mut self, body: &mut Expr, bindings: &Bindings, in_token: bool) -> Result<()> {
        if let Some(expansion) = bindings.expansion {
            each_span(body, &|span| span.expansion = Some(expansion));
            self.substitute(body, bindings)?;
        }
        // A use that a switch turns off gets no instance, which is what lets a recursion end.
        self.switches.fold(body, in_token);
        self.instantiate(body)
    }

    fn substitute(&mut self, expr: &mut Expr, bindings: &Bindings) -> Result<()> {
        let argument = match &expr.kind {
            ExprKind::Rule(name) | ExprKind::Token(name) => bindings.arguments.get(name.as_str()),
            _ => None,
        };
        self.parts += argument.map_or(1, |argument| argument.descendants().count() as u64);
        if self.parts > self.limits.expanded_size {
            let most = self.limits.expanded_size;
            return Err(endless(expr.span, &format!("has more than {most} parts")));
        }
        let Some(&argument) = argument else {
            return expr.children_mut().iter_mut().try_for_each(|it| self.substitute(it, bindings));
        };
        // A name needs no parentheses, and without them it can be an operand.
        expr.kind = match is_bare_name(argument) {
            true => argument.kind.clone(),
            false => ExprKind::Group(Box::new(argument.clone())),
        };
        Ok(())
    }

    /// Puts the name of an instance in place of each use with arguments.
    fn instantiate(&mut self, expr: &mut Expr) -> Result<()> {
        expr.children_mut().iter_mut().try_for_each(|child| self.instantiate(child))?;
        match &mut expr.kind {
            ExprKind::Apply(name, arguments) => {
                let arguments = arguments.drain(..).map(without_parentheses).collect();
                expr.kind = self.apply(name, arguments, expr.span)?;
            }
            ExprKind::AtLevel(rule, level) if !matches!(rule.kind, ExprKind::Rule(_)) => {
                let message = format!("what stands before `^{}` is not a rule", level.text);
                let help = "pass the bare name of a rule that has this level";
                return Err(Diagnostic::error(Code::Arguments, expr.span, message, help).into());
            }
            _ => {}
        }
        Ok(())
    }

    /// What stands for `name<arguments>`, which is written at `span`.
    fn apply(&mut self, name: &Name, arguments: Vec<Expr>, span: Span) -> Result<ExprKind> {
        let reference = if is_token_name(&name.text) { ExprKind::Token } else { ExprKind::Rule };
        let Some((&template, &(position, definition))) = self.templates.get_key_value(&*name.text)
        else {
            // `resolve` reports that the name has no definition.
            return Ok(reference(name.text.clone()));
        };
        let mut key = (template, arguments.clone());
        key.1.iter_mut().for_each(|argument| each_span(argument, &|span| *span = Span::default()));
        if let Some(instance) = self.instances.get(&key) {
            return Ok(reference(instance.clone()));
        }
        let deepest = arguments.iter().map(depth).max().unwrap_or(0);
        if self.origins.depth(span).max(deepest) >= self.limits.nesting {
            return Err(endless(span, &format!("nests more than {} deep", self.limits.nesting)));
        } else if self.instances.len() >= MOST_INSTANCES {
            return Err(endless(span, &format!("makes more than {MOST_INSTANCES} definitions")));
        }
        let expansion = Some(self.origins.add(definition.name(), span));
        // A token's labels are its own, so an argument that has one must stay in the user's token.
        if let Definition::Token(token) = definition
            && let Some(body) = token_body(token).filter(|_| arguments.iter().any(has_labels))
        {
            return self.in_place(body, &Bindings::new(definition, &arguments, expansion), span);
        }
        let text = self.fresh_name(template, &arguments);
        let span = Span { expansion, ..definition.name().span };
        let instance = Some(Name { text: text.clone(), span });
        self.jobs.push_back(Job { definition, position, arguments, instance });
        self.instances.insert(key, text.clone());
        Ok(reference(text))
    }

    /// The expansion of a token's `body`, to stand at `span` itself.
    fn in_place(&mut self, body: &Expr, bindings: &Bindings, span: Span) -> Result<ExprKind> {
        let mut body = body.clone();
        ichor_runtime::internal::stack::with_bytes(4 << 20, || {
            self.body(&mut body, bindings, true)
        })?;
        if depth(&body) >= self.limits.nesting {
            return Err(endless(span, &format!("nests more than {} deep", self.limits.nesting)));
        }
        Ok(ExprKind::Group(Box::new(body)))
    }

    fn fresh_name(&mut self, template: &str, arguments: &[Expr]) -> String {
        let mut shown = arguments.iter().map(outline).collect::<Vec<_>>().join(", ");
        if let Some((end, _)) = shown.char_indices().nth(LONGEST_NAME) {
            shown.replace_range(end.., "…");
        }
        let name = format!("{template}<{shown}>");
        if self.names.insert(name.clone()) {
            name
        } else {
            format!("{name}{}", self.instances.len())
        }
    }
}

fn in_order<T>(mut definitions: Vec<(usize, T)>) -> Vec<T> {
    definitions.shared_sort_by_key(|&(position, _)| position);
    definitions.into_iter().map(|(_, definition)| definition).collect()
}

fn endless(span: Span, excess: &str) -> Box<Diagnostic> {
    let message = format!("the expansion of parameters {excess}, and may have no end");
    let help = "a recursive use must pass its parameters on as they are, or pass fixed arguments";
    Diagnostic::error(Code::Limit, span, message, help).into()
}

/// Parentheses around a whole argument change nothing, unless they keep a name from being an operand.
fn without_parentheses(argument: Expr) -> Expr {
    match argument.kind {
        ExprKind::Group(inner) if !is_bare_name(&inner) => without_parentheses(*inner),
        _ => argument,
    }
}

fn depth(expr: &Expr) -> usize {
    1 + expr.children().iter().map(depth).max().unwrap_or(0)
}

/// An argument as the name of an instance shows it.
fn outline(argument: &Expr) -> String {
    match (&argument.kind, setting(argument)) {
        (_, Some(is_on)) => if is_on { "()" } else { "!()" }.to_owned(),
        (ExprKind::Rule(name) | ExprKind::Token(name), _) => name.clone(),
        (ExprKind::Literal(string), _) => Quoted(&string.text).to_string(),
        (ExprKind::Capture(label, item), _) => format!("{}:{}", label.text, outline(item)),
        (ExprKind::AtLevel(rule, level), _) => format!("{}^{}", outline(rule), level.text),
        _ => "…".to_owned(),
    }
}

fn each_span(expr: &mut Expr, change: &impl Fn(&mut Span)) {
    change(&mut expr.span);
    match &mut expr.kind {
        ExprKind::Apply(name, _) | ExprKind::AtLevel(_, name) | ExprKind::Capture(name, _) => {
            change(&mut name.span);
        }
        ExprKind::Native(native) => {
            let rules = native.rules.iter_mut().chain(native.leading.iter_mut().flatten());
            rules.for_each(|rule| change(&mut rule.span));
        }
        _ => {}
    }
    expr.children_mut().iter_mut().for_each(|child| each_span(child, change));
}

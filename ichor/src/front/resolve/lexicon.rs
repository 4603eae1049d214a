//! Which tokens compete and in what order, and the kinds of token that they make.

use super::symbols::Symbols;
use super::tables::Tables;
use super::{MOST_IDS, Result, at_most};
use crate::front::model::{self, Competitor, Source, Yacc};
use ichor_ir::{
    CharSet, Expr, ExprKind, Literal, SharedSort, Span, TokenBody, YaccLevel, YaccSettings,
};
use ichor_runtime::internal::plan::{
    CallbackRole, KindId, ModeId, ModeMove, PatternId, RuleId, TokenInfo, TokenKind,
};
use std::collections::{HashMap, HashSet};

/// The kinds of token, and which of them each terminal takes.
pub(super) struct TokenKinds {
    /// By `TokenKind`.
    pub infos: Vec<TokenInfo>,
    /// By `TokenKind`.
    pub renames: Vec<Vec<(Literal, TokenKind)>>,
    /// The `@contextual` tokens that rules name.
    pub contextual: Vec<(TokenKind, PatternId)>,
    /// The kinds that each leaf names. For a token or a string, these are the kinds that have it as
    /// their leaf.
    pub members: HashMap<KindId, Vec<TokenKind>>,
    /// The leaves of the tokens that a string in a rule stands for.
    aliases: HashMap<KindId, Vec<KindId>>,
    /// The leaf of each token and string that has a kind, for `%left` and its kin.
    token_leaves: HashMap<usize, KindId>,
    string_leaves: HashMap<Vec<CharSet>, KindId>,
    /// By the index of a token and, unless it does nothing but match, of the token that it comes from.
    ids: HashMap<(usize, Option<usize>, Renamed), TokenKind>,
}

/// Whether `@keywords` or `@refine` has had its turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Renamed {
    No,
    Yes,
}

/// A competitor, before it is put into modes.
pub(super) struct Entrant {
    pub competitor: Competitor,
    /// The token by whose name a mode may list it.
    pub token: Option<usize>,
    /// The mode that holds it, unless it competes only where it is listed.
    pub home: Option<ModeId>,
}

impl TokenKinds {
    /// Only the reserved kinds.
    pub fn new() -> Self {
        let reserved =
            [plain(KindId::END, false), plain(KindId::ERROR, false), plain(KindId::ERROR, true)];
        Self {
            infos: reserved.into(),
            renames: vec![Vec::new(); TokenKind::RESERVED],
            contextual: Vec::new(),
            members: HashMap::new(),
            aliases: HashMap::new(),
            token_leaves: HashMap::new(),
            string_leaves: HashMap::new(),
            ids: HashMap::new(),
        }
    }

    /// The kinds that a terminal with this leaf takes.
    pub fn taken_by(&self, leaf: KindId) -> impl Iterator<Item = TokenKind> {
        let aliases = self.aliases.get(&leaf).into_iter().flatten().copied();
        aliases.chain([leaf]).filter_map(|leaf| self.members.get(&leaf)).flatten().copied()
    }

    pub fn add(&mut self, info: TokenInfo, span: Span) -> Result<TokenKind> {
        at_most(MOST_IDS, self.infos.len(), "kinds of token", span)?;
        let kind = TokenKind::new(self.infos.len());
        self.members.entry(info.leaf).or_default().push(kind);
        self.infos.push(info);
        self.renames.push(Vec::new());
        Ok(kind)
    }

    /// Makes every kind but those of soft keywords, and gives the competitors in tie-break order.
    pub fn gather(&mut self, tables: &mut Tables) -> Result<Vec<Entrant>> {
        let symbols = tables.symbols;
        let mut entrants = Vec::new();
        let entered = self.gather_strings(tables, &mut entrants)?;
        let named: HashSet<&str> = symbols.rule_expressions().filter_map(token_name).collect();
        let listed = symbols.grammar.modes.iter().flat_map(|mode| &mode.tokens);
        let listed: HashSet<&str> = listed.map(|name| name.text.as_str()).collect();
        for (index, (name, token)) in symbols.tokens.iter().enumerate() {
            let competes = token.always_competes() || named.contains(name);
            if token.has_body() && (competes || listed.contains(name)) && !entered.contains(&index)
            {
                let entrant = self.enter(index, tables)?;
                match entrant.competitor {
                    Competitor { kind, source: Source::Pattern(pattern), span }
                        if token.is_contextual() =>
                    {
                        self.contextual.push((kind, pattern));
                        at_most(MOST_CONTEXTUAL, self.contextual.len(), "contextual tokens", span)?;
                    }
                    _ => entrants
                        .push(Entrant { home: entrant.home.filter(|_| competes), ..entrant }),
                }
            }
        }
        if symbols.grammar.antlr.is_some() {
            // A string in a rule does not move its token forward.
            entrants.shared_sort_by_key(|entrant| entrant.token);
        }
        // The caller's own lexer may make a token that nothing in the grammar does.
        for (index, token) in symbols.tokens.values().enumerate() {
            let is_own = token.definition.is_none_or(|token| token.renamed_to.is_none());
            if is_own && !token.has_body() && !self.token_leaves.contains_key(&index) {
                self.kind(index, index, Renamed::Yes, tables)?;
            }
        }
        Ok(entrants)
    }

    /// Enters the strings of the rules, and gives the declared tokens that it has entered for them.
    fn gather_strings(
        &mut self,
        tables: &mut Tables,
        entrants: &mut Vec<Entrant>,
    ) -> Result<HashSet<usize>> {
        let symbols = tables.symbols;
        let mut tokens_by_string: HashMap<Vec<CharSet>, Vec<usize>> = HashMap::new();
        for (index, token) in symbols.tokens.values().enumerate() {
            // No rule can take trivia or an error, so a string in a rule outranks those instead.
            let is_takeable = !token.is_trivia && !token.is_error() && !token.is_contextual();
            let is_own = token.definition.is_none_or(|token| token.renamed_to.is_none());
            if let Some(string) = token.string().filter(|_| is_takeable && is_own) {
                tokens_by_string.entry(string.char_sets().collect()).or_default().push(index);
            }
        }
        let mut entered = HashSet::new();
        for expr in symbols.rule_expressions() {
            let ExprKind::Literal(string) = &expr.kind else { continue };
            let (leaf, texts) =
                (tables.anonymous_leaf(expr)?, string.char_sets().collect::<Vec<_>>());
            let tokens = tokens_by_string.get(&texts);
            if self.string_leaves.insert(texts, leaf).is_some() {
                continue;
            }
            let entrant = |kind, token, home, tables: &mut Tables| {
                let source = Source::Pattern(tables.leaf_pattern(leaf, expr));
                Entrant {
                    competitor: Competitor { kind, source, span: expr.span },
                    token,
                    home: Some(home),
                }
            };
            if tokens.is_none() {
                let kind = self.add(plain(leaf, false), expr.span)?;
                entrants.push(entrant(kind, None, symbols.mode(None), tables));
            }
            for &index in tokens.into_iter().flatten() {
                let token_leaf = tables.token_leaf(index)?;
                self.aliases.entry(leaf).or_default().push(token_leaf);
                tables.kinds[leaf.index()].expected =
                    tables.kinds[token_leaf.index()].expected.clone();
                if symbols.tokens[index].has_body() {
                    entrants.push(self.enter(index, tables)?);
                    entered.insert(index);
                    continue;
                }
                let token = &symbols.tokens[index];
                for &(_, word) in token.made_from.iter().filter(|_| token.spelling().is_none()) {
                    let word = symbols.token_index(word);
                    let kind = self.kind(index, word, Renamed::Yes, tables)?;
                    entrants.push(entrant(kind, Some(word), home(symbols, word), tables));
                }
            }
        }
        Ok(entered)
    }

    /// Makes the kinds that the token with this index and a body gives.
    fn enter(&mut self, index: usize, tables: &mut Tables) -> Result<Entrant> {
        let symbols = tables.symbols;
        let token = &symbols.tokens[index];
        let span = token.span.unwrap_or_default();
        let renamed_to = token.definition.and_then(|token| token.renamed_to.as_ref());
        let name = renamed_to.map_or(index, |name| symbols.token_index(&name.text));
        let refine = token.definition.and_then(|token| token.refine.as_ref());
        let renames = refine.is_some() || !token.keywords.is_empty();
        let kind =
            self.kind(name, index, if renames { Renamed::No } else { Renamed::Yes }, tables)?;
        for (key, made) in &token.keywords {
            let made = self.kind(symbols.token_index(&made.text), index, Renamed::Yes, tables)?;
            self.renames[kind.index()].push((key.clone(), made));
        }
        if let Some(refine) = refine {
            let callback = tables.callback(&refine.key, CallbackRole::Refine, span)?;
            let picks = refine.kinds.iter().map(|pick| match symbols.token_index(&pick.text) {
                pick if pick == name => Ok(kind),
                pick => match symbols.tokens[pick].definition.and_then(|it| it.renamed_to.as_ref())
                {
                    Some(other) => {
                        self.kind(symbols.token_index(&other.text), pick, Renamed::Yes, tables)
                    }
                    None => self.kind(pick, index, Renamed::Yes, tables),
                },
            });
            tables.callbacks[callback.index()].kinds = picks.collect::<Result<Vec<_>>>()?.into();
            let names = refine.kinds.iter().map(|pick| pick.text.clone().into());
            tables.callbacks[callback.index()].names = names.collect();
            self.infos[kind.index()].refine = Some(callback);
        }
        let source = tables.sources[index].expect("a token with a body that is used has a source");
        let competitor = Competitor { kind, source, span };
        Ok(Entrant { competitor, token: Some(index), home: Some(home(symbols, index)) })
    }

    /// The kind of a token that is named `name` and was matched by `origin`, both token indices.
    fn kind(
        &mut self,
        name: usize,
        origin: usize,
        renamed: Renamed,
        tables: &mut Tables,
    ) -> Result<TokenKind> {
        let symbols = tables.symbols;
        let definition = symbols.tokens[origin].definition;
        let acts = definition.is_some_and(|token| !token.moves.is_empty() || token.error.is_some());
        let key = (name, (acts || renamed == Renamed::No).then_some(origin), renamed);
        if let Some(&kind) = self.ids.get(&key) {
            return Ok(kind);
        }
        let leaf = tables.token_leaf(name)?;
        let mut info = plain(leaf, symbols.tokens[name].is_trivia);
        let target = symbols.tokens[name].definition.filter(|_| name != origin);
        let step = |step: &ichor_ir::ModeMove| match step {
            ichor_ir::ModeMove::Push(mode) => ModeMove::Push(symbols.mode(Some(&mode.text))),
            ichor_ir::ModeMove::Pop => ModeMove::Pop,
        };
        info.moves = definition.iter().chain(&target).flat_map(|it| &it.moves).map(step).collect();
        if let Some(Source::Pattern(pattern)) = tables.sources[origin]
            && definition.is_some_and(|token| symbols.mode_labels.is_source(token))
        {
            info.exports = Some((pattern, symbols.mode_labels.slots.len() as u8));
        }
        let continued = symbols.grammar.antlr.as_ref().map(|antlr| &antlr.continued);
        info.continues =
            continued.zip(definition).is_some_and(|(all, it)| all.contains(&it.name.text));
        // The keywords of an `@error` token are its exceptions.
        let erring = definition.filter(|it| name == origin || it.renamed_to.is_some());
        info.error = erring.iter().chain(&target).find_map(|it| it.error.clone()).map(Into::into);
        let span = symbols.tokens[origin].span.unwrap_or_default();
        at_most(MOST_MOVES, info.moves.len(), "changes of mode on one token", span)?;
        let kind = self.add(info, span)?;
        self.token_leaves.insert(name, leaf);
        self.ids.insert(key, kind);
        Ok(kind)
    }

    /// The precedence declarations. A token that only `%prec` names has no kind, and is left out.
    pub fn yacc(&self, settings: &YaccSettings, symbols: &Symbols) -> Yacc {
        let leaf = |token: &Expr| match &token.kind {
            ExprKind::Literal(string) => {
                self.string_leaves.get(&string.char_sets().collect::<Vec<_>>())
            }
            _ => self.token_leaves.get(&symbols.tokens.get_index_of(token_name(token)?)?),
        };
        let level = |level: &YaccLevel| {
            let kinds = level.tokens.iter().filter_map(leaf).flat_map(|&leaf| self.taken_by(leaf));
            let rules = level.tokens.iter().filter_map(|symbol| match &symbol.kind {
                ExprKind::Rule(name) => symbols.rules.get_index_of(name.as_str()).map(RuleId::new),
                _ => None,
            });
            let YaccLevel { associativity, rank, .. } = *level;
            model::YaccLevel {
                associativity,
                rank,
                tokens: kinds.collect(),
                rules: rules.collect(),
            }
        };
        Yacc {
            levels: settings.levels.iter().map(level).collect(),
            expected_shift_reduce: settings.expected_shift_reduce,
            expected_reduce_reduce: settings.expected_reduce_reduce,
            splits_states: settings.splits_states,
        }
    }
}

/// Under `lr` and `glr`, each is looked at before every token.
const MOST_CONTEXTUAL: usize = 256;
/// Each kind that comes from a token repeats its moves.
const MOST_MOVES: usize = 100;

/// A token that no text can be, if `ir` is a yacc grammar that was given no lexer.
pub(crate) fn token_without_lexer(ir: &ichor_ir::Grammar) -> Option<&str> {
    if ir.yacc.is_none() || ir.tokens.iter().any(|it| matches!(it.body, TokenBody::Pattern(_))) {
        return None;
    }
    // A token that only gives a precedence, or that yacc itself declares, needs no definition.
    let branches = ir.rules.iter().flat_map(|rule| rule.branches());
    let names = branches.flat_map(|it| it.body.descendants()).filter_map(|part| match &part.kind {
        ExprKind::Token(name) if !matches!(name.as_str(), "error" | "YYUNDEF") => {
            Some(name.as_str())
        }
        _ => None,
    });
    // A name says more than a quoted character does.
    names.min_by_key(|name| !name.starts_with(char::is_alphabetic))
}

fn plain(leaf: KindId, trivia: bool) -> TokenInfo {
    TokenInfo {
        leaf,
        trivia,
        error: None,
        moves: Default::default(),
        exports: None,
        continues: false,
        refine: None,
    }
}

fn token_name(expr: &Expr) -> Option<&str> {
    if let ExprKind::Token(name) = &expr.kind { Some(name) } else { None }
}

fn home(symbols: &Symbols, token: usize) -> ModeId {
    symbols.mode(symbols.tokens[token].definition.and_then(|token| token.mode.as_deref()))
}

/// Refuses `_:` on a contextual token, as only its leaf tells a tree that the parse took it.
pub(super) fn require_captured_contextual(model: &model::Model) -> Result<()> {
    let is_lost = |expr: &&model::Expr| match &expr.kind {
        model::ExprKind::Terminal(model::Terminal {
            matcher: model::Matcher::Tokens(kinds),
            captured: false,
            ..
        }) => model.lexicon.contextual_index(kinds).is_some(),
        _ => false,
    };
    let Some(lost) = model.expressions().find(is_lost) else { return Ok(()) };
    let (message, help) = ("a contextual token is always captured", "remove the `_:`");
    Err(ichor_ir::Diagnostic::error(ichor_ir::Code::Misplaced, lost.span, message, help).into())
}

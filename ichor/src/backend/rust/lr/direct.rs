//! Writes a small automaton as code: for each token, what each state does with it.
//!
//! Reductions that need no look-ahead follow their shift in line, and only the entries that
//! something will read are pushed, so a turn of a list need not touch the stack at all.

use super::paths::{Paths, States};
use crate::backend::rust::Constant;
use crate::backend::rust::symbols::Symbols;
use ichor_runtime::internal::lr::{Action, ProductionId, StateId, Tables, Then};
use ichor_runtime::internal::plan::TokenKind;
use indexmap::IndexMap;
use proc_macro2::TokenStream;
use quote::quote;

/// The most states, and arrivals at them, for which code is tried.
const MAX_STATES: usize = 400;
const MAX_ARRIVALS: usize = 4000;
/// The most statements that are worth their time in a build.
const MAX_STATEMENTS: usize = 1000;
/// The most reductions that follow each other in line.
const MAX_CHAIN: usize = 3;
/// The most gotos of one reduction that each go on in line.
const MAX_BRANCHES: usize = 6;

/// `fn drive`, which parses from the root with the function `read`, and how many states an entry may stand for.
pub(super) fn drive(
    tables: &Tables,
    read: &TokenStream,
    symbols: &mut Symbols,
) -> Option<(TokenStream, u32)> {
    let paths = (tables.states.len() <= MAX_STATES).then(|| Paths::new(tables))??;
    let mut writer = Writer { tables, paths: &paths, symbols, arrivals: 0 };
    let (shifts, reductions) = (writer.shifts()?, writer.reductions()?);
    if quote!(#shifts #reductions).to_string().matches(';').count() > MAX_STATEMENTS {
        return None;
    }
    let code = quote! {
        /// Shifts each token, after the reductions that it calls for.
        #[inline(always)]
        fn drive<const BUILD: bool>(m: &mut Machine<'_>, stack: &mut Stack<BUILD>, start: StateId) -> Option<()> {
            let mut state = start.0;
            loop {
                let token = #read(m);
                match token.kind.0 {
                    #shifts
                    _ => return stack.stuck(StateId(state)),
                }
            }
        }

        /// Does the reduction that `token` calls for in `state`, and gives the new state.
        #[inline(never)]
        fn reduce<const BUILD: bool>(m: &mut Machine<'_>, stack: &mut Stack<BUILD>, mut state: u32, token: Token) -> Option<u32> {
            stack.spend(m)?;
            match (state, token.kind.0) {
                #reductions
                _ => return stack.stuck(StateId(state)),
            }
            Some(state)
        }
    };
    Some((code, tables.productions.iter().map(|production| production.length).fold(1, u32::max)))
}

/// Where the entry of the last symbol is.
#[derive(Clone, Copy, PartialEq)]
enum Top {
    /// In the variable `top`.
    InHand,
    Pushed,
    Nowhere,
}

struct Writer<'a, 'm> {
    tables: &'a Tables,
    paths: &'a Paths<'a>,
    symbols: &'a mut Symbols<'m>,
    arrivals: usize,
}

impl Writer<'_, '_> {
    fn shifts(&mut self) -> Option<TokenStream> {
        let mut columns: IndexMap<Vec<_>, Vec<TokenKind>> = IndexMap::new();
        for terminal in self.paths.terminals() {
            let cells =
                self.paths.states.iter().map(|&state| (state, self.tables.action(state, terminal)));
            let column: Vec<_> =
                cells.filter(|cell| matches!(cell.1, Action::Shift(_) | Action::Accept)).collect();
            if !column.is_empty() {
                columns.entry(column).or_default().push(terminal);
            }
        }
        let mut arms = TokenStream::new();
        for (column, terminals) in columns {
            let mut cells = Arms::default();
            for (state, action) in column {
                let body = match action {
                    Action::Shift(target) => self.shift(state, target)?,
                    _ => quote!(return Some(());),
                };
                cells.add([state], body);
            }
            let cells = cells.written();
            let terminals = self.pattern(&terminals);
            arms.extend(quote! {
                #terminals => loop {
                    match state {
                        #cells
                        _ => state = reduce(m, stack, state, token)?,
                    }
                },
            });
        }
        Some(arms)
    }

    fn shift(&mut self, state: StateId, target: StateId) -> Option<TokenStream> {
        let leaf = self.tables.states[target.index()].leaf.map(|tag| self.symbols.tag(tag));
        let leaf = leaf.map_or_else(|| quote!(None), |tag| quote!(Some(#tag)));
        let arrive = self.arrive(target, Top::InHand, States::from([state]), MAX_CHAIN)?;
        let uses_top = arrive.to_string().contains("top");
        let begin = uses_top.then(|| quote!(let top = stack.begin(m, StateId(state), token);));
        Some(quote! {
            #begin
            stack.take(m, token, #leaf);
            #arrive
            break;
        })
    }

    fn reductions(&mut self) -> Option<TokenStream> {
        let mut arms = TokenStream::new();
        for &state in &self.paths.states {
            let mut cells: IndexMap<ProductionId, Vec<TokenKind>> = IndexMap::new();
            for terminal in self.paths.terminals() {
                if let Action::Reduce(production) = self.tables.action(state, terminal) {
                    cells.entry(production).or_default().push(terminal);
                }
            }
            if self.tables.states[state.index()].then == Then::Return {
                continue;
            }
            for (production, terminals) in cells {
                let (number, terminals) = (state.0.constant(), self.pattern(&terminals));
                let top = if self.paths.is_stored(state) { Top::Pushed } else { Top::Nowhere };
                let body = if self.tables.production(production).length == 0 {
                    let rest = self.reduce(production, Top::InHand, States::from([state]), 1)?;
                    quote!(let top = stack.begin(m, StateId(state), token); #rest)
                } else {
                    self.reduce(production, top, self.paths.under(&States::from([state])), 1)?
                };
                arms.extend(quote!((#number, #terminals) => { #body }));
            }
        }
        Some(arms)
    }

    /// The code for a symbol that leads to `target` from one of the states `below`.
    fn arrive(
        &mut self,
        target: StateId,
        top: Top,
        below: States,
        chain: usize,
    ) -> Option<TokenStream> {
        self.arrivals += 1;
        if self.arrivals > MAX_ARRIVALS {
            return None;
        }
        let state = &self.tables.states[target.index()];
        match state.then {
            Then::Return if !self.tables.ranges.is_empty() => return Some(TokenStream::new()),
            Then::Return => return Some(quote!(stack.end_turn(m, StateId(state))?;)),
            Then::Reduce(production) if chain > 0 => {
                return self.reduce(production, top, below, chain - 1);
            }
            _ => {}
        }
        let mut code = match (top, self.paths.is_stored(target)) {
            (Top::InHand, true) => quote!(stack.push(top)?;),
            (Top::Pushed, false) => quote!(stack.pop(1)?;),
            _ => TokenStream::new(),
        };
        for &(symbols, tag) in &self.tables.groups[state.groups.range()] {
            let (symbols, tag) = (symbols.constant(), self.symbols.tag(tag));
            code.extend(quote!(stack.close(m, #tag, stack.peek(#symbols)?);));
        }
        let target = target.0.constant();
        Some(quote!(#code state = #target;))
    }

    /// The code for a reduction whose last symbol, or place if it has none, is on one of `below`.
    fn reduce(
        &mut self,
        id: ProductionId,
        mut top: Top,
        mut below: States,
        chain: usize,
    ) -> Option<TokenStream> {
        let production = self.tables.production(id);
        let mut code = TokenStream::new();
        for (index, edit) in self.tables.edits[production.edits.range()].iter().enumerate() {
            if index == 0 && top == Top::InHand && production.length > 0 {
                code.extend(quote!(stack.push(top)?;));
                top = Top::Pushed;
            }
            let (id, edit) = (id.constant(), edit.constant());
            code.extend(quote!(stack.edit(m, tables(), #id, #edit)?;));
        }
        let mut entries = usize::from(top == Top::Pushed);
        for _ in 1..production.length {
            entries += usize::from(below.first().is_some_and(|&state| self.paths.is_stored(state)));
            below = self.paths.under(&below);
        }
        if entries > 1 {
            let others = (entries - 1).constant();
            code.extend(quote!(stack.pop(#others)?;));
        }
        // From here on, the first symbol's entry stands for the nonterminal.
        let (top, entry) = if entries > 0 {
            (Top::Pushed, quote!(stack.peek(1)?))
        } else {
            (Top::InHand, quote!(top))
        };
        if let Some(tag) = production.node {
            let close = if self.paths.is_solid(id) { quote!(close_solid) } else { quote!(close) };
            let tag = self.symbols.tag(tag);
            code.extend(quote!(stack.#close(m, #tag, #entry);));
        }

        let mut gotos: IndexMap<StateId, States> = IndexMap::new();
        for base in below {
            gotos.entry(self.tables.goto(base, production.nonterminal)).or_default().insert(base);
        }
        let chain = if gotos.len() > MAX_BRANCHES { 0 } else { chain };
        let mut arms = Arms::default();
        for (target, bases) in gotos {
            let mut arrival = self.arrive(target, top, bases.clone(), chain)?;
            if production.repeats && self.tables.states[target.index()].then == Then::Look {
                arrival.extend(quote!(stack.end_turn(m, StateId(state))?;));
            }
            arms.add(bases, arrival);
        }
        let (_, (_, last)) = arms.0.pop()?;
        if arms.0.is_empty() {
            return Some(quote!(#code #last));
        }
        let arms = arms.written();
        Some(quote!(#code match #entry.below.0 { #arms _ => { #last } }))
    }

    fn pattern(&mut self, terminals: &[TokenKind]) -> TokenStream {
        let has_lexer = self.tables.ranges.is_empty();
        let names = terminals.iter().map(|terminal| match has_lexer {
            true => quote::ToTokens::into_token_stream(self.symbols.token(terminal.index())),
            false => terminal.0.constant(),
        });
        quote!(#(#names)|*)
    }
}

/// The arms of a match on a state, with one for all the states that have the same code.
#[derive(Default)]
struct Arms(IndexMap<String, (States, TokenStream)>);

impl Arms {
    fn add(&mut self, states: impl IntoIterator<Item = StateId>, code: TokenStream) {
        self.0.entry(code.to_string()).or_insert((States::new(), code)).0.extend(states);
    }

    fn written(&self) -> TokenStream {
        let arm = |(states, code): &(States, TokenStream)| {
            let numbers = states.iter().map(|state| state.0.constant());
            quote!(#(#numbers)|* => { #code })
        };
        self.0.values().map(arm).collect()
    }
}

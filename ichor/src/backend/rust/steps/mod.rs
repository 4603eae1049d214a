//! Writes steps as Rust statements.
//!
//! The statements see the machine as `m` and the offset as `at`. They fail by leaving, with how far
//! they got: the function, or the block of the innermost attempt.

mod branches;

use super::Constant;
use super::lexer::Effects;
use super::symbols::Symbols;
use crate::fast::{FastPlan, ProcedureId, RunLength, Set, Step};
use ichor_ir::Count;
use ichor_runtime::internal::plan::{NameId, Tag};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::Lifetime;

/// Writes the body of one procedure.
pub(super) struct Writer<'a, 'm> {
    fast: &'a FastPlan,
    symbols: &'a mut Symbols<'m>,
    procedure: ProcedureId,
    reads_bytes: bool,
    /// The block that a failure leaves.
    attempt: Option<Lifetime>,
    /// The innermost loop.
    repeat: Option<Lifetime>,
    /// Whether the innermost node needs no empty children moved.
    solid: bool,
    labels: usize,
    /// In a reader, where accepting a token ends the function.
    effects: Option<Effects<'a>>,
    /// Whether a token that is accepted has yet to win a contest.
    is_rival: bool,
    /// Whether a run fails near the end of the input, where it would take a call.
    makes_no_call: bool,
}

impl<'a, 'm> Writer<'a, 'm> {
    pub fn new(fast: &'a FastPlan, symbols: &'a mut Symbols<'m>, procedure: ProcedureId) -> Self {
        let reads_bytes = fast.reads_bytes(procedure);
        Self {
            fast,
            symbols,
            procedure,
            reads_bytes,
            attempt: None,
            repeat: None,
            solid: false,
            labels: 0,
            effects: None,
            is_rival: false,
            makes_no_call: false,
        }
    }

    /// The body of a [reader](super::readers) that goes by `steps`.
    pub fn reader(mut self, effects: Effects<'a>, steps: &Step) -> TokenStream {
        self.effects = Some(effects);
        let (label, steps) = self.guarded(steps.items());
        quote! {
            let mut at = start;
            let reached = #label: { #steps return settle(m, start, skips, Ok(at)); };
            settle(m, start, skips, Err(reached))
        }
    }

    /// [`Self::reader`] for `steps` that make no call. If they fail, `otherwise` starts again.
    pub fn short_reader(
        mut self,
        effects: Effects<'a>,
        steps: &Step,
        otherwise: &Ident,
    ) -> TokenStream {
        (self.effects, self.makes_no_call) = (Some(effects), true);
        let (label, steps) = self.guarded(steps.items());
        quote! {
            let mut at = start;
            #label: { #steps at };
            #otherwise(m, start, skips)
        }
    }

    fn label(&mut self, stem: &str) -> Lifetime {
        self.labels += 1;
        Lifetime::new(&format!("'{stem}_{}", self.labels), Span::call_site())
    }

    fn fail(&self) -> TokenStream {
        match &self.attempt {
            Some(label) => quote!(break #label at;),
            None => quote!(return fail(at);),
        }
    }

    /// Goes on from the end of `outcome`, or fails.
    fn take(&self, outcome: TokenStream) -> TokenStream {
        match &self.attempt {
            Some(label) => {
                quote!(match #outcome { Ok(end) => at = end, Err(reached) => break #label reached })
            }
            None => quote!(at = #outcome?;),
        }
    }

    fn steps(&mut self, mut steps: &[Step]) -> TokenStream {
        let mut code = TokenStream::new();
        while let [first, rest @ ..] = steps {
            match leaf_of_token(steps).filter(|_| !self.reads_bytes) {
                Some((tag, start)) => {
                    let tag = self.symbols.tag(tag);
                    code.extend(quote!(at = take(m, #start, #tag);));
                    steps = &rest[1..];
                }
                None => {
                    code.extend(self.step(first));
                    steps = rest;
                }
            }
        }
        code
    }

    /// A call of the machine's `method`, which adds to the tree if that is being built.
    fn build(&self, method: &str, arguments: TokenStream) -> TokenStream {
        let method = format_ident!("{method}");
        match self.reads_bytes {
            true => quote!(m.#method::<BUILD>(#arguments);),
            false => quote!(if m.builds { m.#method::<true>(#arguments); }),
        }
    }

    fn close(&mut self, tag: Tag, first_label: NameId) -> TokenStream {
        if self.solid && tag == Tag::TRANSPARENT {
            // Its first child is its only one.
            return self.label_last(first_label);
        }
        let label = (first_label != NameId::NONE).then(|| self.symbols.label(first_label));
        let (tag, end) = (self.symbols.tag(tag), self.end());
        match label {
            Some(label) if self.solid && !self.reads_bytes => {
                quote!(wrap(m, #tag, first, start, #label);)
            }
            None if self.solid && !self.reads_bytes => quote!(close(m, #tag, first, start);),
            _ => {
                let label = label.map(|label| self.build("label_first", quote!(first, #label)));
                let method = if self.solid { "close_solid" } else { "close" };
                let close = self.build(method, quote!(#tag, first, start, #end));
                quote!(#label #close)
            }
        }
    }

    pub fn step(&mut self, step: &Step) -> TokenStream {
        let fail = self.fail();
        match step {
            Step::Sequence(steps) => self.steps(steps),
            Step::Attempt(alternatives) => self.choice(alternatives),
            Step::Switch(arms, otherwise) => self.switch(arms, otherwise),
            Step::If(test, steps) => {
                let condition = self.condition(test, true);
                let [then, otherwise] = steps.each_ref().map(|step| self.step(step));
                quote!(if #condition { #then } else { #otherwise })
            }
            Step::Loop(count, body) => self.repetition(*count, body),
            Step::Break => {
                let label = &self.repeat;
                quote!(break #label;)
            }
            Step::Peek { wanted, body } => self.peek(*wanted, body),
            Step::Call { procedure, bound, label } => {
                let call = self.symbols.call(self.fast, *procedure, bound.map(|bound| bound.0));
                self.take(call).into_iter().chain(self.label_last(*label)).collect()
            }
            Step::Test(test) => {
                let missed = self.condition(test, false);
                quote!(if #missed { #fail })
            }
            Step::EndTurn(list) => {
                let list = list.constant();
                quote!(if at >= due { due = m.end_turn(#list, due, at); })
            }
            Step::Native(callback, label) => {
                let (callback, label) = (callback.constant(), self.symbols.label(*label));
                let call = self.take(quote!(m.native(at, #callback, #label, m.depth())));
                if self.reads_bytes { call } else { quote!(#call at = first_token(m);) }
            }
            Step::NativeText(callback) => {
                let callback = callback.constant();
                self.take(quote!(m.native_text(at, #callback)))
            }
            Step::Advance if self.reads_bytes => quote!(at += 1;),
            Step::Advance => quote!(at = advance(m);),
            Step::Text(text) => {
                let text = Literal::byte_string(text);
                self.take(quote!(m.text(at, #text)))
            }
            Step::Wide(None) => quote!(at = m.after_wide(at);),
            Step::Wide(Some(set)) => {
                let ranges = self.symbols.class(set);
                self.take(quote!(m.class(at, &#ranges)))
            }
            Step::Run(set, _) if self.makes_no_call && is_markup_name(set) => {
                let set = self.symbols.run(set);
                quote!(while m.byte(at).is_some_and(|byte| #set.contains(byte)) { at += 1; })
            }
            Step::Run(set, length) if self.makes_no_call => {
                let (is_long, set) = (
                    *length == RunLength::Long || set.contains(b' '.into()),
                    self.symbols.run(set),
                );
                self.take(quote!(m.run_of::<#is_long>(at, &#set)))
            }
            Step::Run(set, length) => {
                let set = self.symbols.run(set);
                match length {
                    RunLength::Short => quote!(at = m.skip_blanks(at, &#set);),
                    RunLength::Medium => quote!(at = #set.skip::<true>(m.bytes(), at);),
                    RunLength::Long => quote!(at = #set.skip_long::<true>(m.bytes(), at);),
                    RunLength::Field => quote!(at = m.skip_field::<true>(at, &#set);),
                }
            }
            Step::NodeRun { bytes, tags, without_tree } => {
                let [nested, any] = [bytes, without_tree].map(|set| self.symbols.run(set));
                let tags = tags.iter().map(|&tag| self.symbols.tag(tag));
                quote!(if BUILD {
                    let from = at;
                    at = #nested.skip::<true>(m.bytes(), at);
                    m.nest_each(&[#(#tags),*], from, at);
                } else {
                    at = #any.skip_long::<true>(m.bytes(), at);
                })
            }
            Step::Refine { kind, wanted, body } => {
                let [kind, wanted] = [kind, wanted].map(|it| self.symbols.token(it.index()));
                let (body, take) =
                    (self.step(body), self.take(quote!(m.refine(from, at, #kind, #wanted))));
                quote!({ let from = at; #body #take })
            }
            Step::RunPast(set, last) => {
                let (set, last, label) =
                    (self.symbols.run(set), Literal::byte_character(*last), &self.repeat);
                quote! {
                    match #set.skip_past::<true>(m.bytes(), at, #last) {
                        Ok(end) => { at = end; break #label; }
                        Err(end) => at = end,
                    }
                }
            }
            Step::Longest(dfa, state) => {
                let (dfa, state) = (dfa.constant(), state.constant());
                self.take(quote!(m.longest(at, PLAN.automata.dfa(#dfa), #state)))
            }
            Step::Progress(body) => {
                let body = self.step(body);
                quote!({ let from = at; #body if at == from { #fail } })
            }
            Step::Slots(last, body) => {
                let (count, body) = ((usize::from(*last) + 1).constant(), self.step(body));
                quote!({ let mut slots = [(0, 0); #count]; #body })
            }
            Step::Remember(slot, body) => {
                let (slot, body) = (slot.constant(), self.step(body));
                quote!({ let from = at; #body slots[#slot] = (from, at); })
            }
            Step::Recall(slot) => {
                let slot = slot.constant();
                self.take(quote!(m.recall(at, slots[#slot])))
            }
            Step::Inherited(slot) => {
                let slot = slot.constant();
                self.take(quote!(m.inherited(at, #slot)))
            }
            Step::Contextual(index) => {
                let own = self.fast.lexing.contextual[usize::from(*index)];
                let (scan, index) =
                    (own.map(|it| self.symbols.procedure(self.fast, it)), index.constant());
                self.take(match scan {
                    Some(scan) => quote!(m.contextual_by(at, #index, #scan)),
                    None => quote!(m.contextual(at, #index)),
                })
            }
            Step::RememberAs(label, body) => {
                let (label, body) = (self.symbols.label(*label), self.step(body));
                quote!({ let from = at; #body m.remember(#label, from, at); })
            }
            Step::Remembered(label) => {
                let label = self.symbols.label(*label);
                self.take(quote!(m.remembered(at, #label)))
            }
            Step::Forget(body) => {
                let body = self.step(body);
                quote!({ let outer = m.context.remembered; #body m.context.remembered = outer; })
            }
            Step::RegularToken(mode, state) => {
                let (mode, state) = (mode.constant(), state.constant());
                self.take(quote!(m.regular_token(at, &PLAN.automata, #mode, #state)))
            }
            Step::Accept(winner)
                if let Some(effects) = self.effects
                    && !self.is_rival =>
            {
                effects.found(winner.kind, self.symbols)
            }
            Step::Accept(winner) => {
                let (kind, rank) =
                    (self.symbols.token(winner.kind.index()), winner.rank.constant());
                quote!(m.accept(#kind, #rank);)
            }
            Step::Contest(rivals) => self.contest(rivals),
            Step::EndToken => quote!(m.end_token(at);),
            Step::Node { solid, label, body } => {
                let outer = std::mem::replace(&mut self.solid, *solid);
                let (body, label) = (self.step(body), self.label_last(*label));
                self.solid = outer;
                quote!({ let (first, start) = (m.mark(), at); #body #label })
            }
            Step::Close { tag, first_label } => self.close(*tag, *first_label),
            Step::CloseFlat { tag, leaf } => {
                let (tag, end) = (self.symbols.tag(*tag), self.end());
                match leaf.map(|leaf| self.symbols.tag(leaf)) {
                    Some(leaf) => self.build("leaf_in_node", quote!(#leaf, #tag, start, #end)),
                    None => self.build("leaf", quote!(#tag, start, #end)),
                }
            }
            Step::Leaf(tag, body) => {
                let (tag, body) = (self.symbols.tag(*tag), self.step(body));
                quote!({ let from = at; #body m.leaf::<BUILD>(#tag, from, at); })
            }
            Step::TokenLeaf(tag) => {
                let tag = self.symbols.tag(*tag);
                self.build("leaf", quote!(#tag, at, m.token_end()))
            }
            Step::Adjacent(body) => {
                let body = self.step(body);
                quote!({ let (from, apart) = (at, m.last_end() != at); #body if apart && at != from { #fail } })
            }
            Step::Indent(body) => {
                let (label, body) = self.guarded(body.items());
                let outcome = self.take(quote!(outcome));
                quote!({
                    let Some(outer) = m.indent(at) else { #fail };
                    let mut matched = false;
                    let reached = #label: { #body matched = true; at };
                    m.context.column = outer;
                    let outcome = if matched { Ok(reached) } else { Err(reached) };
                    #outcome
                })
            }
            Step::Edge { keep, bits } => {
                let bits = bits.constant();
                if *keep {
                    quote!(m.context.edge |= #bits;)
                } else {
                    quote!(m.context.edge = #bits;)
                }
            }
        }
    }

    /// Where a node ends that is closed now.
    fn end(&self) -> TokenStream {
        if self.reads_bytes && !self.fast.has_trivia { quote!(at) } else { quote!(m.last_end()) }
    }

    fn label_last(&mut self, label: NameId) -> TokenStream {
        let label = (label != NameId::NONE).then(|| self.symbols.label(label)).into_iter();
        // A tree that is not being built has no last record.
        let build = if self.reads_bytes { quote!(BUILD) } else { quote!(true) };
        quote!(#(m.label_last::<#build>(#label);)*)
    }

    fn repetition(&mut self, count: Count, body: &Step) -> TokenStream {
        let label = self.label("repeat");
        let outer = self.repeat.replace(label.clone());
        let due = body.ends_turn().then(|| quote!(let mut due = m.first_due(at);));
        let body = self.step(body);
        self.repeat = outer;
        if count == Count::STAR {
            let repeat = quote!(#label: loop { #body });
            return due.map_or_else(|| repeat.clone(), |due| quote!({ #due #repeat }));
        }
        let (min, fail) = (count.min.constant(), self.fail());
        let head = count
            .max
            .map(|max| max.constant())
            .map_or_else(|| quote!(loop), |max| quote!(while turns < #max));
        let enough = (count.min > 0).then(|| quote!(if turns < #min { #fail }));
        quote!({ #due let mut turns = 0u32; #label: #head { #body turns += 1; } #enough })
    }

    /// `steps` in a block of their own, which they leave on failure.
    fn guarded(&mut self, steps: &[Step]) -> (Lifetime, TokenStream) {
        let label = self.label("attempt");
        let outer = self.attempt.replace(label.clone());
        let steps = self.steps(steps);
        self.attempt = outer;
        (label, steps)
    }

    /// What saves the state before `steps`, and what goes back to it from the offset `reached`.
    fn checkpoint(&self, steps: &[Step]) -> (TokenStream, TokenStream) {
        if !self.fast.changes_state(self.procedure, steps) {
            let retreat = quote!(m.retreat(saved, reached));
            let back =
                if self.effects.is_some() { self.take(retreat) } else { quote!(at = #retreat?;) };
            (quote!(let saved = at;), back)
        } else if !self.reads_bytes {
            (quote!(let saved = checkpoint(m, at);), quote!(at = go_back(m, &saved, reached)?;))
        } else if self.fast.uses_context {
            (
                quote!(let (saved, context) = (m.save(at), m.context);),
                quote!(m.context = context; at = m.rewind(saved, reached)?;),
            )
        } else {
            (quote!(let saved = m.save(at);), quote!(at = m.rewind(saved, reached)?;))
        }
    }

    fn choice(&mut self, alternatives: &[Step]) -> TokenStream {
        let Some((last, earlier)) = alternatives.split_last() else { return self.fail() };
        let choice = self.label("choice");
        let mut attempts = TokenStream::new();
        for alternative in earlier {
            let (tests, rest) = alternative.split_tests();
            let conditions: Vec<_> = tests.iter().map(|test| self.condition(test, true)).collect();
            let guard = (!conditions.is_empty()).then(|| quote!(if #(#conditions)&&*));
            let ((save, rewind), (label, steps)) = (self.checkpoint(rest), self.guarded(rest));
            let (keep_slots, restore_slots) = slots_of(alternative);
            attempts.extend(quote!(#guard {
                #save #keep_slots
                let reached = #label: { #steps break #choice; };
                #rewind #restore_slots
            }));
        }
        let last = self.step(last);
        quote!(#choice: { #attempts #last })
    }

    fn peek(&mut self, wanted: bool, body: &Step) -> TokenStream {
        let ((save, rewind), (label, steps)) =
            (self.checkpoint(body.items()), self.guarded(body.items()));
        let (keep_slots, restore_slots) = if wanted { Default::default() } else { slots_of(body) };
        let (missed, fail) = (if wanted { quote!(!matched) } else { quote!(matched) }, self.fail());
        quote!({
            #save #keep_slots
            let mut matched = false;
            let reached = #label: { #steps matched = true; at };
            #rewind #restore_slots
            if #missed { #fail }
        })
    }

    fn contest(&mut self, rivals: &[Step]) -> TokenStream {
        let outer = std::mem::replace(&mut self.is_rival, true);
        let (labels, rivals): (Vec<_>, Vec<_>) =
            rivals.iter().map(|rival| self.guarded(rival.items())).unzip();
        self.is_rival = outer;
        let take_longest = self.take(quote!(m.take_longest(best, from)));
        quote!({
            let (from, mut best) = (at, Match::none(at));
            #({
                let (mut at, mut matched) = (from, false);
                let reached = #labels: { #rivals matched = true; at };
                m.challenge(&mut best, from, if matched { Ok(reached) } else { Err(reached) });
            })*
            #take_longest
        })
    }
}

/// If the first two of `steps` take a token and end a leaf with it: its tag, and where it starts.
fn leaf_of_token(steps: &[Step]) -> Option<(Tag, TokenStream)> {
    match *steps {
        [Step::TokenLeaf(tag), Step::Advance, ..] => Some((tag, quote!(at))),
        [Step::Advance, Step::CloseFlat { tag, leaf: None }, ..] => Some((tag, quote!(start))),
        _ => None,
    }
}

/// What keeps and what restores the slots, if `step` sets one that was there before it.
fn slots_of(step: &Step) -> (TokenStream, TokenStream) {
    if step.sets_outer_slot() {
        (quote!(let remembered = slots;), quote!(slots = remembered;))
    } else {
        Default::default()
    }
}

/// Whether a run of `set` is a name with punctuation in it, as those of markup are. It is short,
/// and so many ranges make a vector scan take longer than a look at each byte.
fn is_markup_name(set: &Set) -> bool {
    const MAX_COMPARED_RANGES: usize = 5;
    set.ranges().count() > MAX_COMPARED_RANGES && !set.contains(b' '.into())
}

//! Writes tests, and switches on the look-ahead.

use super::{Constant, Writer};
use crate::fast::{Set, Step, Test};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

impl Writer<'_, '_> {
    fn look_ahead(&self) -> TokenStream {
        if self.reads_bytes { quote!(m.byte(at)) } else { quote!(m.kind()) }
    }

    fn pattern(&mut self, set: &Set) -> TokenStream {
        if !self.reads_bytes {
            let kinds = set.members().map(|kind| self.symbols.token(kind));
            return quote!(#(#kinds)|*);
        }
        let ranges: Vec<_> = set.byte_ranges().into_iter().map(byte_range).collect();
        let bytes = (!ranges.is_empty()).then(|| quote!(Some(#(#ranges)|*)));
        let alternatives =
            bytes.into_iter().chain(set.contains(Set::END_OF_BYTES).then(|| quote!(None)));
        quote!(#(#alternatives)|*)
    }

    /// Whether `test` holds or, if not `wanted`, whether it does not.
    pub(super) fn condition(&mut self, test: &Test, wanted: bool) -> TokenStream {
        let (not, equals, differs) = if wanted {
            (quote!(), quote!(==), quote!(!=))
        } else {
            (quote!(!), quote!(!=), quote!(==))
        };
        match test {
            Test::Next(set) if set.is_all() || set.is_empty() => {
                (set.is_all() == wanted).constant()
            }
            Test::Next(set) if set.count() * 2 > set.size() => {
                self.condition(&Test::Next(set.clone().complement()), !wanted)
            }
            Test::Next(set) if !self.reads_bytes && set.count() > 1 => {
                let test = self.symbols.is_one_of(self.look_ahead(), set);
                quote!(#not #test)
            }
            Test::Next(set) if self.reads_bytes && is_scattered(set) => {
                let set = self.symbols.run(set);
                quote!(#not #set.holds(m.bytes(), at))
            }
            Test::Next(set) => {
                let (look_ahead, pattern) = (self.look_ahead(), self.pattern(set));
                if set.count() == 1 {
                    quote!(#look_ahead #equals #pattern)
                } else {
                    quote!(#not matches!(#look_ahead, #pattern))
                }
            }
            Test::Second(set) if set.count() * 2 > set.size() => {
                self.condition(&Test::Second(set.clone().complement()), !wanted)
            }
            Test::Second(set) if set.is_empty() => (!wanted).constant(),
            Test::Second(set) => {
                let pattern = self.pattern(set);
                quote!(#not matches!(m.byte(at + 1), #pattern))
            }
            Test::Precedes(set) => {
                let set = self.symbols.run(set);
                quote!(#not m.byte_after_token().is_none_or(|byte| #set.contains(byte)))
            }
            Test::Allows(level) => {
                let level = self.symbols.level(self.fast, self.procedure, level.0);
                if wanted { quote!(bound > #level) } else { quote!(bound <= #level) }
            }
            Test::EdgeLacks(bits) => {
                let bits = bits.constant();
                quote!(m.context.edge & #bits #equals 0)
            }
            Test::Trivia(bits) => {
                let bits = bits.constant();
                quote!(m.context.trivia & #bits #differs 0)
            }
            Test::NoTrivia(bits) => self.condition(&Test::Trivia(*bits), !wanted),
            Test::Reusing(slot) => {
                let slot = slot.constant();
                quote!(#not m.is_reusing(#slot))
            }
            Test::SameColumn => quote!(#not m.at_same_column(at)),
            Test::LineStart => quote!(#not m.starts_line(at)),
            Test::Bof => quote!(at #equals m.origin()),
        }
    }

    pub(super) fn switch(&mut self, arms: &[(Set, Step)], otherwise: &Step) -> TokenStream {
        if let Some(take) = self.take_any(arms, otherwise) {
            return take;
        }
        if let [first, second] = arms
            && !self.reads_bytes
        {
            let rest = Step::Switch(vec![second.clone()], Box::new(otherwise.clone()));
            return self.switch(std::slice::from_ref(first), &rest);
        }
        if arms.len() > 2 && !self.reads_bytes {
            // A test is cheaper than a jump through a table, and names are the likeliest tokens.
            let name = self.fast.name_token();
            let is_likely =
                |arm: &(Set, Step)| name.is_some_and(|name| arm.0.contains(name.index()));
            if let Some(index) = arms.iter().position(is_likely) {
                let mut rest = arms.to_vec();
                let likely = rest.remove(index);
                return self.switch(&[likely], &Step::Switch(rest, Box::new(otherwise.clone())));
            }
            if *otherwise == Step::Break
                && let [earlier @ .., last] = arms
            {
                let any = arms.iter().fold(Set::none(arms[0].0.size()), |any, arm| any.or(&arm.0));
                let rest = Step::Switch(earlier.to_vec(), Box::new(last.1.clone()));
                return self.switch(&[(any, rest)], otherwise);
            }
        }
        if let [(set, step)] = arms {
            let is_sign = self.reads_bytes && *step == Step::Advance && *otherwise == Step::SUCCEED;
            let (condition, step) =
                (self.condition(&Test::Next(set.clone()), true), self.step(step));
            if is_sign {
                // As arithmetic, this would make all that follows wait for the byte.
                return quote!(if #condition { ::core::hint::cold_path(); #step });
            }
            let otherwise = (*otherwise != Step::SUCCEED).then(|| self.step(otherwise)).into_iter();
            return quote!(if #condition { #step } #(else { #otherwise })*);
        }
        let (patterns, steps): (Vec<_>, Vec<_>) =
            arms.iter().map(|(set, step)| (self.pattern(set), self.step(step))).unzip();
        let (look_ahead, otherwise) = (self.look_ahead(), self.step(otherwise));
        quote!(match #look_ahead { #(#patterns => { #steps })* _ => { #otherwise } })
    }

    /// A switch whose arms all take their token as a leaf, as one call that looks its tag up.
    fn take_any(&mut self, arms: &[(Set, Step)], otherwise: &Step) -> Option<TokenStream> {
        let tag = |step: &Step| match step.items() {
            [Step::TokenLeaf(tag), Step::Advance] => Some(*tag),
            _ => None,
        };
        let (last, tags) = (tag(otherwise)?, arms.iter().map(|arm| tag(&arm.1)));
        let arms = arms.iter().zip(tags.collect::<Option<Vec<_>>>()?).map(|((set, _), tag)| {
            let (pattern, tag) = (self.pattern(set), self.symbols.tag(tag));
            quote!(#pattern => #tag,)
        });
        let (arms, last) = (TokenStream::from_iter(arms), self.symbols.tag(last));
        Some(quote!(let tag = match m.kind() { #arms _ => #last }; at = take(m, at, tag);))
    }
}

/// Whether a set of bytes is quicker to look up in a table than to compare with.
fn is_scattered(set: &Set) -> bool {
    set.ranges().count() > 4 && !set.contains(Set::END_OF_BYTES)
}

fn byte_range((low, high): (u8, u8)) -> TokenStream {
    let (first, last) = (Literal::byte_character(low), Literal::byte_character(high));
    if low == high { quote!(#first) } else { quote!(#first..=#last) }
}

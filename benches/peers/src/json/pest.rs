//! pest's generated code, up to its own flat tree of pairs.

use pest::Parser;
use pest::iterators::Pairs;

#[derive(pest_derive::Parser)]
#[grammar = "json/json.pest"]
struct Grammar;

pub fn parse(text: &str) -> Option<Pairs<'_, Rule>> {
    Grammar::parse(Rule::document, text).ok()
}

/// How many values the pairs hold. Each member's key is one string too many.
pub fn count(pairs: &Pairs<Rule>) -> usize {
    let rules = || pairs.clone().flatten().map(|pair| pair.as_rule());
    let values = rules().filter(|rule| !matches!(rule, Rule::member | Rule::EOI)).count();
    values - rules().filter(|&rule| rule == Rule::member).count()
}

//! `pest-oracle GRAMMAR ROOT FILE…` prints a line of JSON for each file: `false` if `pest_vm` does
//! not match all of it, and else its pairs, in a list of one.

use pest::iterators::Pairs;
use std::{env, error::Error, fs};

/// A rule around the root, which has a span even if the root is silent.
const WHOLE: &str = "whole_input__";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [grammar, root, paths @ ..] = &arguments[..] else {
        return Err("usage: pest-oracle GRAMMAR ROOT FILE…".into());
    };
    let grammar = format!("{}\n{WHOLE} = {{ {root} }}", fs::read_to_string(grammar)?);
    let (_, rules) = pest_meta::parse_and_optimize(&grammar).map_err(|all| all[0].to_string())?;
    let vm = pest_vm::Vm::new(rules);
    for path in paths {
        let text = fs::read_to_string(path)?;
        let whole = vm.parse(WHOLE, &text).ok().and_then(|mut pairs| pairs.next());
        match whole.filter(|whole| whole.as_span().end() == text.len()) {
            Some(whole) => println!("[{}]", json(whole.into_inner())),
            None => println!("false"),
        }
    }
    Ok(())
}

fn json(pairs: Pairs<&str>) -> String {
    let pairs = pairs.map(|pair| {
        let (rule, span) = (pair.as_rule(), pair.as_span());
        format!("[{rule:?},{},{},{}]", span.start(), span.end(), json(pair.into_inner()))
    });
    format!("[{}]", pairs.collect::<Vec<_>>().join(","))
}

//! Generates the parsers of some random grammars, each with inputs to try.

#[path = "../../ichor/src/testing/document.rs"]
mod document;
#[allow(dead_code)]
#[path = "../../ichor/src/testing/random.rs"]
mod random;
#[path = "../../ichor/src/testing/tokens.rs"]
mod tokens;

use random::{Features, RandomGrammar};
use std::fmt::Write;
use std::path::Path;
use tokens::RandomTokens;

const INPUTS: usize = 60;

type Sample = (String, Vec<String>);

fn rules(engine: &'static str) -> impl Fn(u64) -> Sample {
    move |seed| {
        let peg_only = engine == "peg" && seed % 2 == 0;
        let mut grammar = RandomGrammar::new(seed, Features { peg_only, ..Features::mixed(seed) });
        (grammar.text(engine), grammar.inputs(INPUTS))
    }
}

fn lexer(seed: u64) -> Sample {
    let mut random = RandomTokens::new(seed);
    (random.grammar(), (0..INPUTS).map(|_| random.text()).collect())
}

/// A list that ends each turn of another. A run for the inner one has no entry for the outer on its stack.
fn nested_lists(seed: u64) -> Sample {
    let grammar = r#"@grammar "nested" @root path @engine lr
        path := "from" ("to" place)+ "."
        place := (direction distance)+
        direction := "north" | "south"
        distance := "near" | "far""#;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut input = |index: usize| {
        let places = (0..3).map(|_| " to".to_owned() + &" north far".repeat(random.usize(1..6)));
        format!("from{}{}", String::from_iter(places), [" .", " to ."][index % 2])
    };
    (grammar.to_owned(), (0..INPUTS).map(&mut input).collect())
}

fn main() {
    // `ICHOR_SEED_FACTOR` multiplies the number of grammars, for a longer hunt.
    println!("cargo::rerun-if-env-changed=ICHOR_SEED_FACTOR");
    let times: usize = std::env::var("ICHOR_SEED_FACTOR").map_or(1, |times| times.parse().unwrap());
    let sources: [(usize, &dyn Fn(u64) -> Sample); 6] = [
        (12, &rules("peg")),
        (16, &rules("lr")),
        (6, &rules("glr")),
        (8, &lexer),
        (5, &|seed| document::document(seed, INPUTS)),
        (1, &nested_lists),
    ];

    let (mut source, mut table) = (String::new(), String::new());
    for (group, (count, sample)) in sources.into_iter().enumerate() {
        // Longer grammars are refused more often, so the short ones must not crowd them out.
        let samples = (1000 * group as u64..).map(sample).filter(|sample| sample.0.len() > 140);
        let taken = samples.filter_map(|(text, inputs)| {
            let grammar =
                ichor::Grammar::loader().without_views().load_text("random.aether", &text);
            Some((grammar.ok()?.to_rust().ok()?, text, inputs))
        });
        for (index, (rust, text, inputs)) in taken.take(count * times).enumerate() {
            let module = format!("parser_{group}_{index}");
            writeln!(source, "mod {module} {{\n{rust}}}").unwrap();
            writeln!(table, "(&{module}::PARSER, {text:?}, &{inputs:?}),").unwrap();
        }
    }
    writeln!(source, "static SAMPLES: &[(&Parser, &str, &[&str])] = &[\n{table}];").unwrap();
    std::fs::write(Path::new(&std::env::var_os("OUT_DIR").unwrap()).join("samples.rs"), source)
        .unwrap();
}

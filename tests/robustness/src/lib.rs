//! What must hold of any grammar and any input. The targets in `fuzz/` search for a breach, and the
//! tests replay each one that was found, from `inputs/`.

#[allow(dead_code)]
#[path = "../../../ichor/src/testing/random.rs"]
mod random;
#[path = "../../../ichor/src/testing/tokens.rs"]
mod tokens;

use ichor::runtime::{ErrorKind, Options, Parser, SyntaxError, Tree};
use ichor::{Engine, Grammar, Limits, Loader, workbench};
use random::{Features, RandomGrammar};
use tokens::RandomTokens;

/// Low limits, so that a fuzzer meets them often and spends little time below them.
fn loader() -> Loader {
    let mut limits = Limits::default();
    (limits.repeat_count, limits.expanded_size) = (40, 20_000);
    (limits.automaton_states, limits.table_states) = (500, 500);
    Grammar::loader().limits(limits)
}

/// Takes the grammar file `name` through every stage. A line `%%input` may follow the grammar with
/// a text to parse, and before that a line `%%with` with a second file.
pub fn check_grammar(name: &str, text: &str) {
    let (files, input) = text.split_once("\n%%input\n").unwrap_or((text, ""));
    let (text, loader) = match files.split_once("\n%%with\n") {
        Some((text, other)) if other.contains(":=") && !other.contains("::=") => {
            (text, loader().with_text("other.aether", other))
        }
        Some((text, other)) if name.ends_with(".yrl") => {
            (text, loader().with_text("other.xrl", other))
        }
        Some((text, other)) => (text, loader().with_text("other", other)),
        None => (files, loader()),
    };
    if let Ok(formatted) = workbench::format(name, text) {
        assert_eq!(workbench::format(name, &formatted).ok(), Some(formatted));
    }
    let loaded = loader.load_text(name, text);
    let (grammar, parser) = match loaded.and_then(|it| it.compile().map(|parser| (it, parser))) {
        Ok(both) => both,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    grammar.to_rust().expect("what runs on the VM can be generated");
    let mut inputs = vec![input.to_owned()];
    inputs.extend(workbench::Sampler::new(&grammar, 0, 40).into_iter().flatten().take(2));
    let plain = loader.clone().unoptimised().load_text(name, text).and_then(|it| it.compile());
    let converted = grammar.to_aether().ok().map(|aether| match Grammar::from_text(&aether) {
        Ok(converted) => converted.compile().unwrap_or_else(|error| panic!("{error}\n{aether}")),
        Err(error) => panic!("{error}\n{aether}"),
    });
    for input in &inputs {
        let found = check_parser(&parser, input);
        for (twin, same_tree) in [(plain.as_ref().ok(), true), (converted.as_ref(), false)] {
            if let (Some(found), Some(other)) = (&found, twin.and_then(|twin| outcome(twin, input)))
            {
                assert!(
                    if same_tree { *found == other } else { found.is_ok() == other.is_ok() },
                    "{input:?}: {found:?} but {other:?}"
                );
            }
        }
    }
}

/// Compares the engines, with and without optimisation, on the random grammar of `seed`.
pub fn check_engines(seed: u64, input: &str) {
    let (text, mut inputs) = if seed.is_multiple_of(4) {
        let mut random = RandomTokens::new(seed);
        (random.grammar(), vec![random.text(), random.text()])
    } else {
        let mut random =
            RandomGrammar::new(seed, Features { peg_only: seed % 4 == 1, ..Features::mixed(seed) });
        (random.text("peg"), random.inputs(4))
    };
    inputs.push(input.to_owned());
    let outcomes = |loader: Loader| {
        let parser = loader.load_text("grammar", &text).and_then(|it| it.compile()).ok()?;
        inputs.iter().map(|input| check_parser(&parser, input)).collect::<Option<Vec<_>>>()
    };
    let [peg, lr, glr] = Engine::ALL.map(|engine| {
        let fast = outcomes(loader().engine(engine))?;
        if let Some(plain) = outcomes(loader().engine(engine).unoptimised()) {
            assert_eq!(fast, plain, "{engine:?} on {inputs:?} with\n{text}");
        }
        Some(fast)
    });
    let Some(lr) = lr else { return };
    assert!(
        glr.as_ref().is_none_or(|glr| *glr == lr),
        "{lr:?} but {glr:?} on {inputs:?} with\n{text}"
    );
    // The grammar is unambiguous, so a tree that `peg` finds is the only one.
    for (peg, lr) in peg.iter().flatten().zip(&lr).filter(|(peg, _)| peg.is_ok()) {
        assert_eq!(peg, lr, "on {inputs:?} with\n{text}");
    }
}

/// A tree with its spans, or an error's place and expected set.
type Outcome = Result<String, String>;

const OPTIONS: Options = Options::new().with_max_work(200_000);

/// `None` if the parse met a limit, which twins may meet at different points.
fn outcome(parser: &Parser, input: &str) -> Option<Outcome> {
    let spans =
        |tree: &Tree| Vec::from_iter(tree.root().descendants().map(|node| node.span().range()));
    match parser.setup().options(OPTIONS).parse(input) {
        Ok(tree) => Some(Ok(format!("{tree} {:?}", spans(&tree)))),
        Err(error) => matches!(error.kind(), ErrorKind::Unexpected | ErrorKind::Lexical)
            .then(|| Err(format!("{:?} {:?}", error.span(), error.expected()))),
    }
}

/// Checks that all ways of running one parser agree, and gives their outcome.
fn check_parser(parser: &Parser, input: &str) -> Option<Outcome> {
    let found = outcome(parser, input)?;
    let mut setup = parser.setup().options(OPTIONS);
    assert_eq!(setup.recognize(input).is_ok(), found.is_ok(), "{input:?}");
    let recovered = setup.parse_recovering(input);
    assert_eq!(
        recovered.errors.first().map(SyntaxError::span),
        setup.parse(input).err().map(|error| error.span()),
        "{input:?}"
    );
    assert!(recovered.errors.iter().all(|error| !error.to_string().is_empty()));
    assert_eq!(recovered.tree.tokens().map(|token| token.text).collect::<String>(), input);
    Some(found)
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn what_the_fuzzers_found_stays_mended() {
        let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/inputs")).unwrap();
        for path in folder.map(|entry| entry.unwrap().path()) {
            println!("{}", path.display());
            super::check_grammar(&path.to_string_lossy(), &fs::read_to_string(&path).unwrap());
        }
    }

    #[test]
    fn the_engines_agree_on_random_grammars() {
        (0..60).for_each(|seed| super::check_engines(seed, "a b"));
    }
}

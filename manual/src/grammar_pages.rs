//! Runs the grammars on the pages about Aether and about diagnostics.

use crate::{blocks, page};
use ichor::{Code, Error, Grammar, Severity};

#[test]
fn the_reference_and_the_recipes_show_the_trees_that_their_grammars_give() {
    ["docs/aether.md", "docs/recipes.md"]
        .map(|name| page(name).unwrap())
        .into_iter()
        .for_each(check_trees);
}

fn check_trees(page: &str) {
    let (mut parser, mut inputs) = (None, 0);
    for (language, text) in blocks(page) {
        if language == "aether" {
            let grammar = Grammar::from_text(text).unwrap();
            assert!(grammar.check().unwrap().is_empty(), "{:?}", grammar.check());
            parser = Some(grammar.compile().unwrap());
        } else if language == "trees" {
            for pair in text.lines().collect::<Vec<_>>().chunks(2) {
                let input = pair[0].strip_prefix("> ").unwrap().replace('⏎', "\n");
                let outcome = match parser.as_ref().unwrap().parse(&input) {
                    Ok(tree) => tree.to_string(),
                    Err(error) => format!("error at {}", error.span().start),
                };
                assert_eq!(outcome, pair[1]);
                inputs += 1;
            }
        }
    }
    assert_eq!(inputs, page.matches("\n> ").count());
}

#[test]
fn every_code_has_an_example_that_gives_it() {
    let page = page("docs/diagnostics.md").unwrap();
    let mut shown = Vec::new();
    let severities = [Severity::Error, Severity::Warning, Severity::Note];
    for (part, severity) in page.split("\n## ").skip(1).zip(severities) {
        for section in part.split("\n### `").skip(1) {
            let (name, _) = section.split_once('`').unwrap();
            let (_, example) = blocks(section).next().unwrap();
            let is_whole = example.starts_with("@grammar") || example.starts_with("@style");
            let head = if is_whole { "" } else { "@grammar \"g\"\n@root s\n" };
            let grammar = Grammar::from_text(&format!("{head}{example}\n"));
            let (Ok(problems) | Err(Error::Grammar(problems))) =
                grammar.and_then(|grammar| grammar.check().cloned())
            else {
                panic!("{name}: the example was not read");
            };
            let mut found: Vec<_> =
                problems.iter().map(|it| (it.code.name(), it.severity)).collect();
            // Code that needs a callback is also code that is not run.
            found.retain(|it| (name, it.0) != ("needs-callback", "code-dropped"));
            assert_eq!(found, [(name, severity)], "{problems}");
            assert!(problems.iter().all(|it| !it.help.is_empty()), "{name} has no remedy");
            shown.push(name);
        }
    }
    let missing: Vec<_> = Code::ALL.iter().filter(|code| !shown.contains(&code.name())).collect();
    assert!(missing.is_empty(), "docs/diagnostics.md lacks {missing:?}");
}

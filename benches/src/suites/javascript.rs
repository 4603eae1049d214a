//! Real JavaScript, from the grammar of `examples/javascript`.

use super::mistakes::{self, Mistake};
use crate::support::{count_tree_sitter_errors, fetch_corpus, read_all, vm};
use anyhow::Result;
use harness::{Bench, Input, Race};
use ichor::Engine;
use ichor_runtime::Tree;
use peers::javascript::{self, Oxc};

generated!(javascript_peg);
use javascript_peg::PARSER;

const GRAMMAR: &str = "examples/javascript/src/javascript.aether";
const CORPUS: &str = ".ci/javascript-corpus";
const BUNDLES: [&str; 4] = [
    "react-dom/umd/react-dom.development.js",
    "typescript/lib/typescript.js",
    "three/build/three.module.js",
    "d3/dist/d3.min.js",
];
/// Folders of many modules, as their authors wrote them.
const SOURCES: [&str; 2] = ["three/src", "jquery/src"];

fn count_statements(tree: &Tree) -> usize {
    tree.root().captures("body").count()
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let vm = vm(GRAMMAR, Engine::Peg)?;
    let mut paths = bench.settings.files.clone();
    if paths.is_empty() {
        let corpus = fetch_corpus(CORPUS)?;
        paths.extend(BUNDLES.map(|bundle| corpus.join(bundle)));
    }
    for path in paths {
        let input = Input::read(&path)?;
        // Ichor and oxc are both told whether it is a script or a module.
        let goal = PARSER.parse(&input.texts[0])?.root().name().to_owned();
        let mut race = Race::new("JavaScript", &input);
        for (name, parser, reuses) in [
            ("ichor peg", &PARSER, false),
            ("ichor peg, memory reused", &PARSER, true),
            ("ichor VM", &vm, false),
        ] {
            let mut setup = parser.setup().root(&goal)?;
            race.enter(name, move |text, watch| {
                let tree = watch.time(|| setup.parse(text)).ok()?;
                let tally = watch.tally(|| count_statements(&tree));
                if reuses {
                    setup.recycle(tree);
                }
                Some(tally)
            });
        }
        let mut oxc = Oxc::new(goal == "module");
        let parse = move |text| Some(oxc.parse(text)).filter(|it| it.errors == 0);
        race.builds("oxc, arena reused", parse, |it| it.statements);
        race.note("oxc also decodes strings and numbers, and lists comments, imports and exports");
        race.target("ichor peg, memory reused", 2.0, &["oxc, arena reused"]);
        race.heap_target("ichor peg", 6.0);
        bench.run(race)?;
    }
    Ok(())
}

pub fn recovery(bench: &mut Bench) -> Result<()> {
    let mut roots = bench.settings.files.clone();
    if roots.is_empty() {
        let corpus = fetch_corpus(CORPUS)?;
        roots.extend(SOURCES.map(|folder| corpus.join(folder)));
    }
    let input = read_all(&roots, &["js", "mjs"])?;
    let (mut oxc, mut sitter) = (Oxc::new(true), javascript::tree_sitter());
    let mut sitter_errors =
        |text: &str| sitter.parse(text, None).map_or(0, |it| count_tree_sitter_errors(&it));
    let peers: [mistakes::Peer; 2] =
        [("oxc", &mut |text| oxc.parse(text).errors), ("tree-sitter", &mut sitter_errors)];
    let kinds = [Mistake::Deleted, Mistake::Inserted, Mistake::Replaced, Mistake::LostCloser];
    mistakes::run(bench, ("JavaScript", &PARSER), &kinds, input.texts.iter(), peers)?;
    println!("  oxc stops at most errors, and so cannot report a second.");
    Ok(())
}

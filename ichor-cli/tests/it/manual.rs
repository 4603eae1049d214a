//! Runs the manual's `console` blocks. Each line after a `$` is a command, above what it prints.

use crate::sandbox::Sandbox;
use std::fs;
use std::path::Path;

fn blocks<'p>(page: &'p str, language: &str) -> impl Iterator<Item = &'p str> {
    page.split("\n```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

#[test]
fn the_commands_print_what_the_manual_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let read = |path: &Path| fs::read_to_string(root.join(path)).unwrap().replace("\r\n", "\n");
    let [tutorial, command] = ["docs/tutorial.md", "docs/command.md"].map(|it| read(it.as_ref()));
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.0.path().join("src")).unwrap();
    sandbox.write("src/calc.aether", blocks(&tutorial, "aether").next().unwrap());
    sandbox.write("calculator.aether", read("examples/calculator/src/calculator.aether".as_ref()));
    sandbox.write("calculator.cases", blocks(&command, "cases").next().unwrap());
    sandbox.write(
        "sums.aether",
        r#"@grammar "sums" @root e @engine glr
        e := e "-" e -> sub | e "*" e -> mul | DIGIT -> n"#,
    );
    sandbox.write("typo.aether", "@grammar \"typo\"\n@root s\ns := nubmer+\nnumber := DIGIT");
    sandbox.write(
        "if.aether",
        "@grammar \"if\"\n@root s\n@engine lr\n\
        s := \"if\" s | \"if\" s \"else\" s | \"x\"",
    );

    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let pages: Vec<_> = pages.map(|path| read(&path)).collect();
    let steps = pages.iter().flat_map(|page| blocks(page, "console"));
    let steps: Vec<_> = steps.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() >= 8);
    for step in steps {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let (input, arguments) = line.split_once("ichor ").unwrap_or_else(|| panic!("{line}"));
        let input = input.split('\'').nth(1).map(|echoed| format!("{echoed}\n"));
        let run = sandbox.feed(arguments, &input.unwrap_or_default());
        assert_eq!((run.out + &run.err).trim_end(), shown, "{line}");
    }
}

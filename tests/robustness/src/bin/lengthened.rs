//! `lengthened SEED GRAMMAR ROOT EXAMPLE…` runs [`robustness::check_lengthened`] on the first example
//! that can be lengthened, and prints whether there is one.

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [seed, grammar, root, examples @ ..] = &arguments[..] else {
        return Err("usage: lengthened SEED GRAMMAR ROOT EXAMPLE...".into());
    };
    let folder = Path::new(grammar).parent().ok_or("the grammar is no file")?;
    let parser =
        ichor::Grammar::loader().imports_from(folder).root(root).load(grammar)?.compile()?;
    let mut is_checked = false;
    for example in examples {
        let text = std::fs::read_to_string(example)?;
        let text = text.trim_start_matches('\u{feff}');
        is_checked = is_checked || robustness::check_lengthened(&parser, text, seed.parse()?);
    }
    println!("{is_checked}");
    Ok(())
}

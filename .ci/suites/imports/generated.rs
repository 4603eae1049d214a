//! `generated MODULE FILE…` prints each file's tree, or an empty line.
#![allow(dead_code)]

macro_rules! program {
    ($($module:ident),*) => {
        $(mod $module;)*

        fn main() {
            let module = std::env::args().nth(1).unwrap();
            for path in std::env::args().skip(2) {
                let text = std::fs::read_to_string(path).unwrap();
                let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
                let tree = match module.as_str() {
                    $(stringify!($module) => $module::parse(text),)*
                    other => panic!("no module {other}"),
                };
                println!("{}", tree.map(|tree| tree.to_string()).unwrap_or_default());
            }
        }
    };
}

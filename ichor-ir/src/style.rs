//! The notations that a grammar may be written in.

/// A notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// Ichor's own.
    Aether,
    /// RFC 5234 and RFC 7405.
    Abnf,
    /// Classical BNF.
    Bnf,
    /// The notation of the XML specification.
    EbnfW3c,
    /// ISO/IEC 14977.
    Ebnf,
    /// Ford's notation.
    Peg,
    /// pest.
    Pest,
    /// PEG.js and Peggy.
    Peggy,
    /// yacc and Bison.
    Yacc,
    /// Erlang's yecc.
    Yecc,
    /// Erlang's leex, which only supplies tokens to another grammar.
    Leex,
    /// ANTLR 4.
    Antlr,
    /// flex and lex, which only supply tokens to a yacc grammar.
    Flex,
}

/// Each style's name and extensions. `.w3c.ebnf` must come before `.ebnf`.
const STYLES: [(Style, &str, &[&str]); 13] = [
    (Style::Aether, "aether", &[".aether"]),
    (Style::Abnf, "abnf", &[".abnf"]),
    (Style::Bnf, "bnf", &[".bnf"]),
    (Style::EbnfW3c, "ebnf-w3c", &[".w3c.ebnf"]),
    (Style::Ebnf, "ebnf", &[".ebnf"]),
    (Style::Peg, "peg", &[".peg"]),
    (Style::Pest, "pest", &[".pest"]),
    (Style::Peggy, "peggy", &[".pegjs", ".peggy"]),
    (Style::Yacc, "yacc", &[".y", ".yy", ".ypp", ".yxx"]),
    (Style::Yecc, "yecc", &[".yrl"]),
    (Style::Leex, "leex", &[".xrl"]),
    (Style::Antlr, "antlr", &[".g4"]),
    (Style::Flex, "flex", &[".l", ".ll"]),
];

impl Style {
    /// Every notation.
    pub fn all() -> impl Iterator<Item = Self> {
        STYLES.iter().map(|row| row.0)
    }

    /// The name that `--style` and `@style` take.
    pub fn name(self) -> &'static str {
        STYLES[self as usize].1
    }

    /// The notation with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|style| style.name() == name)
    }

    /// The notation that a file name's extension stands for, in any case, and the name without it.
    pub fn from_file_name(file_name: &str) -> Option<(Self, &str)> {
        let lower_case = file_name.to_ascii_lowercase();
        STYLES.iter().find_map(|&(style, _, extensions)| {
            let stem =
                extensions.iter().find_map(|extension| lower_case.strip_suffix(extension))?;
            Some((style, &file_name[..stem.len()]))
        })
    }
}

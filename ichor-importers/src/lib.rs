//! Reads ABNF, EBNF, PEG, pest, yacc and other notations into Ichor's grammar representation.

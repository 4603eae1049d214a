fn main() {
    #[cfg(feature = "json")]
    lalrpop::process_src().expect("the LALRPOP grammars are valid");
}

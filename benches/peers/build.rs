fn main() {
    lalrpop::process_src().expect("the LALRPOP grammars are valid");
}

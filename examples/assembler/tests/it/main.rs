//! Modules, on both backends.

use example_assembler::syntax::Instruction::{Add, Branch, Device, Load, Push, Return};
use example_assembler::syntax::{Command, Header, Parameter, Type};
use example_assembler::{Error, Program, assembler, read};

const BLINK: &str = "\
module blink version 2

fn @idle() { return }

// Blinks for ever.
fn @main(x: i64, push: f64) -> f64 {
    load push
    branch @sum // forward
@again:
    repeat 3 { device::wait 10 }
    device::write 1, 255
@sum:
    push -1
    add
    branch @again
}";

fn assemble(source: &str) -> Result<Program<'_>, Error> {
    let vm = ichor::Grammar::load("src/assembler.aether").unwrap().compile().unwrap();
    let outcome = example_assembler::assemble(&assembler::PARSER, source);
    assert_eq!(example_assembler::assemble(&vm, source), outcome);
    outcome
}

#[test]
fn serde_fills_the_types() {
    let module = read(&assembler::PARSER, BLINK).unwrap();
    assert_eq!(module.header, Header { name: "blink", version: 2 });
    let [idle, main] = &module.functions[..] else { panic!("two functions") };
    assert_eq!((idle.result, main.result), (None, Some(Type::F64)));
    assert_eq!(main.parameters[0], Parameter { name: "x", kind: Type::I64 });
}

#[test]
fn labels_become_addresses_and_repeats_expand() {
    let (wait, write) =
        (Device(Command::Wait { cycles: 10 }), Device(Command::Write { port: 1, value: 255 }));
    let code = vec![Return, Load(1), Branch(7), wait, wait, wait, write, Push(-1), Add, Branch(3)];
    let program = Ok(Program { code, functions: [("idle", 0), ("main", 1)].into() });
    assert_eq!(assemble(BLINK), program);
    assert_eq!(assemble(&format!("\u{feff}{}", BLINK.replace('\n', "\r\n"))), program);
}

#[test]
fn errors_point_at_their_cause() {
    for (right, wrong, culprit, message) in [
        ("add", "subtract", "subtract", "expected"),
        ("wait", "sleep", "sleep", "expected"),
        ("branch @sum", "branch @total", "total", "unknown label `total`"),
        ("load push", "load y", "y", "unknown parameter `y`"),
        ("255", "256", "256", "too large"),
        ("x: i64", "x: u8", "u8", "`i64`"),
        ("@idle", "@main", "main", "defined twice"),
        ("device::wait 10", "@inner:", "inner", "cannot be repeated"),
        ("repeat 3", "repeat 9999999999", "9999999999", "65536"),
    ] {
        let source = BLINK.replace(right, wrong);
        let error = assemble(&source).unwrap_err();
        assert_eq!(&source[error.span.range()], culprit);
        assert!(error.report(&source).to_string().contains(message), "{error}");
    }
}

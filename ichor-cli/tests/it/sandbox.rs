//! A folder in which to run the real binary.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

pub const SUM: &str = r#"@grammar "sum" @root sum
NUMBER := DIGIT+
sum  := term (op:("+" | "-") term)*
term := NUMBER | "(" sum ")"
"#;

pub struct Sandbox(pub tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    /// A folder that holds `sum.aether`.
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap()).with("sum.aether", SUM)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// `ichor` with these arguments, split at blanks outside `'…'`, and pipes on all three streams.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ichor"));
        for (part, is_quoted) in arguments.split('\'').zip([false, true].into_iter().cycle()) {
            command.args(if is_quoted { vec![part] } else { part.split_whitespace().collect() });
        }
        command.current_dir(self.0.path()).env("NO_COLOR", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.err.contains(part), "{part:?} is not in:\n{}", self.err);
        self
    }
}

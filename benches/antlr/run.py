#!/usr/bin/env python3
"""Races Ichor's parsers against ANTLR's generated ones, on the grammars and valid examples of grammars-v4.

The VM is slower than generated code, so a grammar is generated only if the VM misses its target. A race is short
if its outcome is clear. It also times loading each grammar. Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
CORPUS = REPOSITORY.parent / "shared" / "antlr"
WORK = REPOSITORY / "target" / "antlr"
ROUNDS = 5
TURN_SECONDS = 0.04
SHORT_WARM_UP = 0.3
CLEAR_MARGIN = 3
VM_MAIN = """fn main() {
    serve(|path, root| {
        let folder = std::path::Path::new(path).parent().unwrap();
        let parser = ichor::Grammar::loader().imports_from(folder).root(root).load(path).unwrap().compile().unwrap();
        Box::new(move |text| parser.parse(text).is_ok())
    })
}
"""


@dataclass
class Entry:
    """A grammar of the corpus."""

    name: str
    grammar: Path
    files: list[Path]
    root: str
    inputs: list[Path]

    @property
    def module(self) -> str:
        return "g_" + "".join(letter if letter.isalnum() else "_" for letter in self.name.lower())

    @property
    def roots(self) -> list[Path]:
        """The files that a generator is given: the lexer that the grammar names, if any, and the grammar."""
        text = "".join(self.grammar.read_text(errors="replace").split())
        return [it for it in self.files if it != self.grammar and f"tokenVocab={it.stem};" in text] + [self.grammar]

    @property
    def least_ratio(self) -> int:
        return 10 if self.name.startswith(("java/", "sql/")) else 1


class Timer:
    """A process that parses on command. See Timer.java."""

    def __init__(self, *command: str | Path) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def close(self) -> None:
        self.process.communicate()

    def ask(self, *words: str | Path | int) -> float:
        """The seconds that a command took. It raises `ValueError` if the command failed."""
        assert self.process.stdin and self.process.stdout
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        nanoseconds = int(self.process.stdout.readline())
        if nanoseconds < 0:
            raise ValueError(f"`{words[0]}` failed")
        return nanoseconds / 1e9

    def warm(self, way: str, seconds: float) -> int:
        """Parses for `seconds`, and on for as long as that still gets faster. Gives the passes of one turn."""
        passes, spent, best, idle = 1, 0.0, float("inf"), 0
        while spent < seconds or idle < 5:
            taken = self.ask(way, passes)
            idle = 0 if taken / passes < 0.95 * best else idle + 1
            spent, best = spent + taken, min(best, taken / passes)
            passes = max(1, int(TURN_SECONDS / best))
        return passes


def entries(names: list[str]) -> list[Entry]:
    folder, found = CORPUS / "grammars-v4", []
    for row in map(json.loads, (CORPUS / "index.jsonl").read_text().splitlines()):
        inputs = [folder / case["file"] for case in row["cases"] if case["accept"] and "cut" not in case]
        if inputs and (not names or any(f"{row['name']}/".startswith(f"{name}/") for name in names)):
            files = [folder / name for name in row["files"]]
            found.append(Entry(row["name"], folder / row["grammar"], files, row["root"], inputs))
    return found


def crate(name: str, dependency: str, main: str) -> Path:
    """Writes a program around timer.rs, and gives its folder."""
    folder = WORK / name
    (folder / "src").mkdir(parents=True, exist_ok=True)
    (folder / "Cargo.toml").write_text(
        f'[package]\nname = "{name}"\nedition = "2024"\n[workspace]\n[dependencies]\nlibc = "0.2"\n{dependency}\n'
    )
    (folder / "src/main.rs").write_text((HERE / "timer.rs").read_text() + main)
    return folder


def build(folder: Path) -> Path:
    subprocess.run(["cargo", "build", "--quiet", "--release", "--target-dir", WORK / "target"], cwd=folder, check=True)
    return WORK / "target/release" / folder.name


def vm_program() -> Path:
    return build(crate("vm-timer", f"ichor.path = {json.dumps(str(REPOSITORY / 'ichor'))}", VM_MAIN))


def serve(chosen: list[Entry]) -> str:
    """The `main` of a program that has a module for each grammar."""
    arms = "".join(
        f"{json.dumps(str(it.grammar))} => Box::new(|text| {it.module}::parse(text).is_ok()),\n" for it in chosen
    )
    return f"fn main() {{ serve(|path, _| match path {{ {arms} _ => unreachable!() }}) }}\n"


def generated_program(ichor: Path, chosen: list[Entry]) -> Path:
    main = "".join(f"#[allow(dead_code)] mod {it.module};\n" for it in chosen) + serve(chosen)
    folder = crate("ichor-timer", f"ichor-runtime.path = {json.dumps(str(REPOSITORY / 'ichor-runtime'))}", main)
    for it in chosen:
        output = folder / f"src/{it.module}.rs"
        command: list[str | Path] = [ichor, "gen", it.grammar, "--root", it.root, "--no-views", "-o", output]
        subprocess.run(command, check=True, capture_output=True)
    return build(folder)


def rust_parser(generator: Path, entry: Entry, folder: Path) -> str:
    """Has antlr-rust-runtime's `generator` write a parser into `folder`. Gives a module with a function `parse`."""
    options: list[str | Path] = ["--lib", entry.grammar.parent, "--no-listener", "--out-dir", folder]
    subprocess.run([generator, *entry.roots, *options], check=True, capture_output=True)
    files = [next(folder.glob(f"*_{part}.rs")) for part in ("lexer", "parser")]
    lexer, parser = (re.findall(r"pub struct (\w+(?:Lexer|Parser))<", it.read_text())[0] for it in files)
    root = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", entry.root).lower().rstrip("_")
    return f"""#[allow(warnings)] mod {entry.module} {{
        #[path = {json.dumps(str(files[0]))}] mod lexer;
        #[path = {json.dumps(str(files[1]))}] mod parser;
        pub fn parse(text: &str) -> Result<impl Sized, impl Sized> {{
            parser::parse(text, lexer::{lexer}::new, parser::{parser}::{root})
        }}
    }}\n"""


def rust_program(generator: Path, chosen: list[Entry]) -> Path:
    modules = "".join(rust_parser(generator, it, WORK / "rust" / it.module) for it in chosen)
    return build(crate("rust-timer", 'antlr-rust-runtime = "=0.34.0"', modules + serve(chosen)))


def java_parser(java: Timer, entry: Entry) -> float:
    """Has `java` generate and load a parser. Gives the seconds of ANTLR's tool, which are kept with the parser."""
    folder = WORK / "java" / entry.module
    if not (folder / "seconds").exists():
        shutil.rmtree(folder, ignore_errors=True)
        seconds = java.ask("generate", folder, *entry.roots)
        (folder / "seconds").write_text(str(seconds))
    java.ask("load", folder, entry.root, *entry.inputs)
    return float((folder / "seconds").read_text())


def speeds(entry: Entry, contestants: dict[str, Timer], warm_up: float) -> dict[str, float]:
    """The median MB/s of each way to parse. They take turns."""
    passes = {way: timer.warm(way, 0 if way == "ichor" else warm_up) for way, timer in contestants.items()}
    rounds = [{way: it.ask(way, passes[way]) / passes[way] for way, it in contestants.items()} for _ in range(ROUNDS)]
    size = sum(path.stat().st_size for path in entry.inputs)
    return {way: size / 1e6 / statistics.median(times[way] for times in rounds) for way in contestants}


def race(entry: Entry, backend: str, ours: Timer, java: Timer, rust: Timer | None, warm_up: float) -> bool:
    """Prints a row, and tells whether the parser is fast enough. Loading must be."""
    try:
        tool_seconds = java_parser(java, entry)
        load_seconds = ours.ask("load", entry.grammar, entry.root, *entry.inputs)
        speed = speeds(entry, {"ichor": ours, "default": java}, SHORT_WARM_UP)
        contestants = {"ichor": ours, "default": java, "two-stage": java}
        if rust:
            rust.ask("load", entry.grammar, entry.root, *entry.inputs)
            contestants["rust"] = rust
        if rust or entry.least_ratio > 1 or speed["ichor"] < CLEAR_MARGIN * speed["default"]:
            speed = speeds(entry, contestants, warm_up)
    except ValueError as error:
        print(f"{entry.name:32}no race: {error}", flush=True)
        return False
    if load_seconds > max(2, tool_seconds):
        raise SystemExit(f"{entry.name} takes {load_seconds:.2f} s to load")
    ratios = [speed["ichor"] / speed.get(way, float("nan")) for way in ("default", "two-stage", "rust")]
    loading = [load_seconds, tool_seconds] if backend == "VM" else []
    figures = "".join(f"{figure:8.2f}" for figure in [speed["ichor"], speed["default"], *ratios, *loading])
    holds = ratios[0] >= entry.least_ratio
    print(f"{entry.name:32}{backend:>10}{figures.replace('nan', '  -')}{'' if holds else '  MISSED'}", flush=True)
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these grammars or folders, such as `sql` or `java/java8`")
    parser.add_argument("--ichor", type=Path, default=REPOSITORY / "target/release/ichor", help="the command")
    parser.add_argument("--warm-up", type=float, default=3, metavar="SECONDS", help="the least for a close race")
    parser.add_argument("--generate", action="store_true", help="race generated code even where the VM wins")
    parser.add_argument("--rust", type=Path, metavar="GENERATOR", help="race antlr4-rust-gen 0.34.0's parsers too")
    options = parser.parse_args()
    chosen = entries(options.names)
    rust = Timer(rust_program(options.rust, chosen)) if options.rust else None
    vm = Timer(vm_program())
    tool = Path(subprocess.check_output(REPOSITORY / ".ci/antlr-tool", text=True).strip())
    classes = os.pathsep.join(map(str, [tool / "lib/antlr4-4.13.2-complete.jar", WORK]))
    subprocess.run([tool / "bin/javac", "-cp", classes, "-d", WORK, HERE / "Timer.java"], check=True)
    java_command: list[str | Path] = [tool / "bin/java", "-Xss64m", "-cp", classes, "Timer"]
    shared_java = Timer(*java_command)

    def holds(entry: Entry, backend: str, ours: Timer) -> bool:
        if entry.least_ratio == 1:
            return race(entry, backend, ours, shared_java, rust, options.warm_up)
        # ANTLR is up to a quarter slower in a process that has run many other grammars.
        with closing(Timer(*java_command)) as java:
            return race(entry, backend, ours, java, rust, options.warm_up)

    titles = ["MB/s", "ANTLR", "times", "2-stage", "Rust", "load s", "tool s"]
    print(" " * 42 + "".join(f"{title:>8}" for title in titles))
    missed = [it for it in chosen if not holds(it, "VM", vm) or options.generate]
    if missed:
        generated = Timer(generated_program(options.ichor, missed))
        missed = [it for it in missed if not holds(it, "generated", generated)]
    print(f"{len(missed)} of {len(chosen)} grammars miss a target")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())

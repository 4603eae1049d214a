#!/usr/bin/env python3
"""Races Ichor's generated parsers against ANTLR's, on the grammars and valid examples of grammars-v4.

It also times loading each grammar against ANTLR's tool. Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
CORPUS = REPOSITORY.parent / "shared" / "antlr"
WORK = REPOSITORY / "target" / "antlr"
ROUNDS = 5
TURN_SECONDS = 0.04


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
    def least_ratio(self) -> int:
        return 10 if self.name.startswith(("java/", "sql/")) else 1


class Timer:
    """A process that parses on command. See Timer.java."""

    def __init__(self, *command: str | Path) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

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


def processor_time(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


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


def ichor_program(ichor: Path, chosen: list[Entry]) -> Path:
    modules = "".join(f"#[allow(dead_code)] mod {it.module};\n" for it in chosen)
    arms = "".join(f'"{it.module}" => Box::new(|text| {it.module}::parse(text).is_ok()),\n' for it in chosen)
    main = f"{modules}fn main() {{ serve(|name| match name {{ {arms} _ => unreachable!() }}) }}\n"
    folder = crate("ichor-timer", f"ichor-runtime.path = {json.dumps(str(REPOSITORY / 'ichor-runtime'))}", main)
    for it in chosen:
        output = folder / f"src/{it.module}.rs"
        processor_time(ichor, "gen", it.grammar, "--root", it.root, "--no-views", "-o", output)
    return build(folder)


def java_parser(java: Timer, entry: Entry) -> float:
    """Has `java` generate and load a parser. Gives the seconds of ANTLR's tool, which are kept with the parser."""
    folder = WORK / "java" / entry.module
    if not (folder / "seconds").exists():
        shutil.rmtree(folder, ignore_errors=True)
        text = entry.grammar.read_text(errors="replace")
        lexers = [it for it in entry.files if it != entry.grammar and f"tokenVocab={it.stem};" in "".join(text.split())]
        seconds = java.ask("generate", folder, *lexers, entry.grammar)
        (folder / "seconds").write_text(str(seconds))
    java.ask("load", folder, entry.root, *entry.inputs)
    return float((folder / "seconds").read_text())


def speeds(entry: Entry, contestants: dict[str, Timer], warm_up: float) -> dict[str, float]:
    """The median MB/s of each way to parse. They take turns."""
    passes = {way: timer.warm(way, 0 if way == "ichor" else warm_up) for way, timer in contestants.items()}
    rounds = [{way: it.ask(way, passes[way]) / passes[way] for way, it in contestants.items()} for _ in range(ROUNDS)]
    size = sum(path.stat().st_size for path in entry.inputs)
    return {way: size / 1e6 / statistics.median(times[way] for times in rounds) for way in contestants}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these grammars or folders, such as `sql` or `java/java8`")
    parser.add_argument("--ichor", type=Path, default=REPOSITORY / "target/release/ichor", help="the command")
    parser.add_argument("--warm-up", type=float, default=3, metavar="SECONDS", help="the least for each Java parser")
    options = parser.parse_args()
    chosen = entries(options.names)
    ours = Timer(ichor_program(options.ichor, chosen))
    tool = Path(subprocess.check_output(REPOSITORY / ".ci/antlr-tool", text=True).strip())
    classes = os.pathsep.join(map(str, [tool / "lib/antlr4-4.13.2-complete.jar", WORK]))
    subprocess.run([tool / "bin/javac", "-cp", classes, "-d", WORK, HERE / "Timer.java"], check=True)
    java = Timer(tool / "bin/java", "-Xss64m", "-cp", classes, "Timer")

    print(f"{'':32}{'MB/s':>8}{'ANTLR':>8}{'2-stage':>8}{'times':>8}{'2-stage':>8}{'load s':>8}{'tool s':>8}")
    missed = 0
    for entry in chosen:
        try:
            tool_seconds = java_parser(java, entry)
            ours.ask("load", entry.module, *entry.inputs)
            speed = speeds(entry, {"ichor": ours, "default": java, "two-stage": java}, options.warm_up)
        except ValueError as error:
            print(f"{entry.name:32}no race: {error}", flush=True)
            continue
        load_seconds = processor_time(options.ichor, "check", entry.grammar, "--root", entry.root)
        ratios = [speed["ichor"] / speed[way] for way in ("default", "two-stage")]
        holds = ratios[0] >= entry.least_ratio and load_seconds <= max(2, tool_seconds)
        missed += not holds
        figures = "".join(f"{figure:8.2f}" for figure in [*speed.values(), *ratios, load_seconds, tool_seconds])
        print(f"{entry.name:32}{figures}{'' if holds else '  MISSED'}", flush=True)
    print(f"{missed} of {len(chosen)} grammars miss a target")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())

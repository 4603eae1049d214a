//! Random token definitions over a few characters, and random texts for them.

use fastrand::Rng;

const CHARACTERS: [char; 9] = ['a', 'a', 'b', 'b', 'B', 'c', ' ', 'é', '界'];
const CLASSES: [&str; 8] = ["[ab]", "[a-c]", "[^a]", "[^b界]", "[cé]", ".", "[ ]", "[\\p{L}]"];
const COUNTS: [&str; 8] = ["*", "*", "+", "+", "?", "?", "{2}", "{1,3}"];

/// A source of random grammars whose work is all in their tokens.
pub(crate) struct RandomTokens(Rng);

impl RandomTokens {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// A grammar that takes any sequence of its tokens. It may well be refused.
    pub fn grammar(&mut self) -> String {
        let count = self.0.usize(1..=4);
        let heads =
            ["@noskip", "@noskip", "@scannerless", "@skip T0", "", "@noskip\n@case_insensitive"];
        let head = self.pick(&heads);
        let mut text = format!("@grammar \"tokens\"\n@root s\n{head}\n");
        let has_modes = head != "@scannerless" && self.0.u8(..6) == 0;
        for index in 0..count {
            let body = match self.0.u8(..6) {
                0 | 1 => format!("/{}/", self.regex(3)),
                2 => format!(
                    "{} (n:{} | \"c\") {} $n",
                    self.peg(0, count),
                    self.peg(1, 0),
                    self.peg(1, count)
                ),
                _ => self.peg(3, count),
            };
            let moves = if has_modes { self.pick(&["", "@push(inner)", "@pop"]) } else { "" };
            text += &format!("T{index} := {body} {moves}\n");
        }
        let mut names: Vec<_> =
            (usize::from(head == "@skip T0")..count).map(|index| format!("T{index}")).collect();
        names.push(self.pick(&["x:\"ab\"", "x:\"界\"", "x:\"é\"i"]).into());
        if self.0.u8(..3) == 0 {
            text += &format!(
                "NAME := {}\n",
                self.pick(&["[a-cB]+", "[ab] [a-cB界]*", "[a-c]+ \"é\"?"])
            );
            names.push(
                self.pick(&["NAME | k:\"bb\"i | l:\"a\"", "NAME | k:\"ac\" | l:\"bé\""]).into(),
            );
        }
        if has_modes {
            text += &format!("@mode inner (T0) {{ INNER := {} @pop }}\n", self.peg(1, 0));
            names.push("INNER".into());
        } else if head != "@scannerless" && self.0.u8(..4) == 0 {
            text += &format!("@keywords T{} {{ \"a\" -> K, \"bb\" -> K }}\n", count - 1);
            names.push("K".into());
        }
        text + &format!("s := ({})*\n", names.join(" | "))
    }

    /// A text with runs in it, at times long enough to cross the scanner's checkpoints.
    pub fn text(&mut self) -> String {
        let longest_run = if self.0.u8(..5) == 0 { 40 } else { 3 };
        let most_runs = if self.0.u8(..4) == 0 { 30 } else { 5 };
        (0..self.0.usize(..most_runs))
            .map(|_| self.pick(&CHARACTERS).to_string().repeat(self.0.usize(1..longest_run)))
            .collect()
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.usize(..items.len())]
    }

    fn peg(&mut self, depth: u32, tokens: usize) -> String {
        let inner = |this: &mut Self| this.peg(depth - 1, tokens);
        match self.0.u8(..if depth == 0 { 4 } else { 16 }) {
            0 | 1 => format!("\"{}\"", self.pick(&CHARACTERS)),
            2 => self.pick(&CLASSES).into(),
            3 => format!("\"{}{}\"", self.pick(&CHARACTERS), self.pick(&CHARACTERS)),
            4..=6 => format!("({} {})", inner(self), inner(self)),
            7 | 8 => format!("({} | {})", inner(self), inner(self)),
            9..=11 => format!("({}{})", inner(self), self.pick(&COUNTS)),
            12 => format!("({}{} {})", self.pick(&["!", "!", "&"]), inner(self), inner(self)),
            13 if tokens > 0 => format!("({} T{}?)", inner(self), self.0.usize(..tokens)),
            14 => format!("({} {})", inner(self), self.pick(&["@eof", "!@bof", "!\"a\""])),
            _ => format!("/{}/", self.regex(2)),
        }
    }

    fn regex(&mut self, depth: u32) -> String {
        match self.0.u8(..if depth == 0 { 2 } else { 9 }) {
            0 => self.pick(&CHARACTERS).to_string(),
            1 => self.pick(&CLASSES).into(),
            2..=4 => format!("{}{}", self.regex(depth - 1), self.regex(depth - 1)),
            5 | 6 => format!("({}|{})", self.regex(depth - 1), self.regex(depth - 1)),
            _ => format!("({}){}", self.regex(depth - 1), self.pick(&COUNTS)),
        }
    }
}

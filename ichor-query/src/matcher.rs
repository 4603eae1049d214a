//! Matches one pattern at one node or token.
//!
//! A program runs in two passes over a table of its operations and the siblings. The first goes
//! backwards and finds the cells from which a match can be completed, so the second meets no dead
//! end while it lists the matches. It takes the greedy way first, and drops any path that comes to
//! a cell which has been reached with the same captures or more. So a quantifier takes all it can,
//! and no match is given twice.

use crate::error::{Cause, SearchError};
use crate::pattern::{Compiled, Operation, Program, Start, Test};
use crate::siblings::{Sibling, Tokens};
use crate::{Capture, Match};
use ichor_runtime::internal::tree::first_ending_after;
use ichor_runtime::{Element, Node, Span};
use std::ops::Range;

/// The steps that a search may take beyond those that are linear in the tree.
const SPARE_STEPS: usize = 30_000_000;
/// The steps that each cell of a table adds to those.
const STEPS_PER_CELL: usize = 64;
/// What it costs to keep a capture, which bounds memory too.
const STEPS_PER_CAPTURE: usize = 16;

/// How often each regex may read all of the source, as it does where captures nest.
const READINGS: u64 = 256;
/// The bytes that regexes may read beyond those.
const SPARE_BYTES: u64 = 256 << 20;

/// What the search has used up.
enum Exhausted {
    Steps,
    Bytes,
}

type Result<T = ()> = std::result::Result<T, Exhausted>;

/// One operation at one position among the siblings.
#[derive(Clone, Copy, Default)]
struct Cell {
    is_viable: bool,
    /// Whether some path from here captures anything. If none does, they all give the same match.
    may_capture: bool,
    /// For a gap, the first position at which it can end. For a `Take`, its last [`Way`].
    link: u32,
    /// The time at which a path was last here.
    visited: u32,
}

/// One way in which a sibling passes a test.
struct Way {
    /// In `Matcher::kept`.
    captures: Range<usize>,
    previous: Option<u32>,
}

/// A path through a table, which has yet to be followed.
#[derive(Clone, Copy)]
struct Thread {
    operation: usize,
    position: usize,
    /// How many of the current captures are its own.
    captures: usize,
    /// The time at which it got the last of them.
    since: u32,
    /// How it has just taken a sibling.
    way: Option<u32>,
}

/// Where the matches of a test go.
#[derive(Clone, Copy)]
enum Sink {
    /// To the caller, if the predicates hold. With `has_next`, another alternative is tried after this.
    Caller { has_next: bool },
    /// Into a list of ways, with the captures from this index on.
    Ways { from: usize, last: Option<u32> },
}

/// The state of one search. Tests nest, so each list is a stack.
pub(crate) struct Matcher<'t, 's, 'f> {
    query: &'t Compiled,
    pub tokens: Tokens<'t, 's>,
    /// The bytes that a match must reach into.
    range: Range<usize>,
    /// `range`, widened to the token after any comment at its end. A node outside this holds no match.
    near: Range<usize>,
    found: &'f mut dyn FnMut(&Match<'t, 's>),
    current: Match<'t, 's>,
    /// The last match of a choice of patterns, whose next alternative must not give it again.
    given: Vec<Capture<'t, 's>>,
    siblings: Vec<Sibling<'t, 's>>,
    cells: Vec<Cell>,
    ways: Vec<Way>,
    kept: Vec<Capture<'t, 's>>,
    threads: Vec<Thread>,
    steps_left: usize,
    /// How many more bytes regexes may read.
    bytes_left: u64,
}

impl<'t, 's, 'f> Matcher<'t, 's, 'f> {
    pub fn new(
        query: &'t Compiled,
        root: Node<'t, 's>,
        range: Range<usize>,
        near: Range<usize>,
        found: &'f mut dyn FnMut(&Match<'t, 's>),
    ) -> Self {
        let (given, siblings, cells, ways, kept, threads) = Default::default();
        let (tokens, current) =
            (Tokens::new(query, root), Match { pattern: 0, captures: Vec::new() });
        let predicates = query.patterns.iter().flat_map(|pattern| &pattern.predicates);
        let regexes = predicates.filter(|it| it.reads_whole_texts).count() as u64;
        Self {
            query,
            tokens,
            range,
            near,
            found,
            current,
            given,
            siblings,
            cells,
            ways,
            kept,
            threads,
            steps_left: SPARE_STEPS,
            bytes_left: SPARE_BYTES + READINGS * regexes * root.tree().bytes().len() as u64,
        }
    }

    /// Tries each of `starts` at a sibling. An error is placed at `place`.
    pub fn start(
        &mut self,
        starts: &[(usize, Start)],
        at: &Sibling<'t, 's>,
        place: Node,
    ) -> std::result::Result<(), SearchError> {
        let query = self.query;
        for (index, &(pattern, start)) in starts.iter().enumerate() {
            if index == 0 || pattern != self.current.pattern {
                self.given.clear();
            }
            self.current.pattern = pattern;
            let has_next = starts.get(index + 1).is_some_and(|next| next.0 == pattern);
            let refuse = |exhausted| match exhausted {
                Exhausted::Steps => SearchError::new(place, Cause::TooManyWays(pattern)),
                Exhausted::Bytes => SearchError::new(place, Cause::TooMuchText(pattern)),
            };
            if let Start::Always(test) = start {
                // Most predicates fail, and that is known before anything is captured.
                let (names, predicates) =
                    (&query.tests[test.index()].captures, &query.patterns[pattern].predicates);
                if predicates.iter().all(|it| it.may_hold_of(at.element.bytes(), names)) {
                    self.capture(names, at);
                    self.give(has_next).map_err(refuse)?;
                    self.current.captures.clear();
                }
                continue;
            }
            let mut sink = Sink::Caller { has_next };
            let outcome = match (start, at.element, &query.patterns[pattern].siblings) {
                (Start::Itself(test), ..) => self.test(&query.tests[test.index()], at, &mut sink),
                (_, Element::Node(node), Some(program)) if self.may_match(program, node) => {
                    self.run(program, node, &mut sink)
                }
                _ => Ok(()),
            };
            outcome.map_err(refuse)?;
            self.ways.clear();
            self.kept.clear();
        }
        Ok(())
    }

    /// Gives `sink` each way in which a sibling passes a test.
    #[inline(always)]
    fn test(&mut self, test: &'t Test, at: &Sibling<'t, 's>, sink: &mut Sink) -> Result {
        if at.passes(test) { self.test_children(test, at, sink) } else { Ok(()) }
    }

    fn test_children(&mut self, test: &'t Test, at: &Sibling<'t, 's>, sink: &mut Sink) -> Result {
        let node = at.element.node();
        let children = || node.into_iter().flat_map(Node::children);
        if test.absent.iter().any(|label| children().any(|child| label.is_on(child))) {
            return Ok(());
        }
        let leaf = test
            .leaf
            .as_ref()
            .filter(|(text, _)| children().next().is_none() && at.element.bytes() == text);
        let program = match (&test.children, node) {
            _ if leaf.is_some() => None,
            (Some(program), Some(node)) if self.may_match(program, node) => Some((program, node)),
            (None, _) if test.leaf.is_none() => None,
            _ => return Ok(()),
        };
        let before = self.current.captures.len();
        self.capture(&test.captures, at);
        self.capture(leaf.map_or(&[], |leaf| &leaf.1), at);
        match program {
            Some((program, node)) => self.run(program, node, sink),
            None => self.deliver(sink),
        }?;
        self.current.captures.truncate(before);
        Ok(())
    }

    #[inline(always)]
    fn capture(&mut self, names: &[usize], at: &Sibling<'t, 's>) {
        for &index in names {
            let name = &self.query.capture_names[index];
            self.current.captures.push(Capture { name, index, element: at.element });
        }
    }

    /// Whether the children of `node` hold those that every match of `program` needs.
    #[inline]
    fn may_match(&self, program: &Program, node: Node<'t, 's>) -> bool {
        if program.only_test.is_some() {
            return true;
        }
        let mut children = node.children().map(|child| Sibling::of(child, self.query));
        program.required.iter().all(|&index| match &program.operations[index] {
            Operation::Take(tests) => {
                children.any(|it| tests.iter().any(|id| it.passes(&self.query.tests[id.index()])))
            }
            _ => true,
        })
    }

    fn run(&mut self, program: &'t Program, node: Node<'t, 's>, sink: &mut Sink) -> Result {
        if let Some(test) = program.only_test.map(|id| &self.query.tests[id.index()]) {
            // With no capture so far, a match can reach into the range only through its one child.
            let is_alone = self.current.captures.is_empty() && matches!(sink, Sink::Caller { .. });
            let near = if is_alone { self.near.clone() } else { 0..usize::MAX };
            let children =
                std::iter::successors(first_child_near(node, near.start), |it| it.next_sibling());
            for child in children.take_while(|child| (child.span().start as usize) < near.end) {
                if test.nodes.contains(self.query.slot(child.kind())) {
                    self.steps_left = self.steps_left.saturating_add(4 * STEPS_PER_CELL);
                    self.test(test, &Sibling::of(child, self.query), sink)?;
                }
            }
            return Ok(());
        }
        let (siblings, cells) = (self.siblings.len(), self.cells.len());
        self.tokens.list(node, program, &mut self.siblings);
        let table = Table { program, siblings, cells, count: self.siblings.len() - siblings };
        let size = program.operations.len() * (table.count + 1);
        self.cells.resize(cells + size, Cell::default());
        self.steps_left = self.steps_left.saturating_add(size * STEPS_PER_CELL);
        self.fill(table)?;
        self.follow(table, sink)?;
        self.siblings.truncate(siblings);
        self.cells.truncate(cells);
        Ok(())
    }

    /// Finds the viable cells.
    fn fill(&mut self, table: Table<'t>) -> Result {
        for position in (0..=table.count).rev() {
            for &index in &table.program.order {
                let at = |operation, position| self.cells[table.cell(operation, position)];
                let link = match &table.program.operations[index] {
                    Operation::End => (position == table.count).then_some(0),
                    &Operation::Jump(target) => at(target, position).is_viable.then_some(0),
                    &Operation::Fork(a, b) => {
                        (at(a, position).is_viable || at(b, position).is_viable).then_some(0)
                    }
                    Operation::Gap { .. } if at(index + 1, position).is_viable => {
                        Some(position as u32)
                    }
                    &Operation::Gap { is_anchored } => {
                        (self.can_pass(table, position, is_anchored))
                            .then(|| at(index, position + 1))
                            .and_then(|next| next.is_viable.then_some(next.link))
                    }
                    Operation::Take(tests)
                        if position < table.count && at(index + 1, position + 1).is_viable =>
                    {
                        let sibling = self.siblings[table.siblings + position];
                        let mut sink = Sink::Ways { from: self.current.captures.len(), last: None };
                        for id in tests {
                            self.test(&self.query.tests[id.index()], &sibling, &mut sink)?;
                        }
                        if let Sink::Ways { last, .. } = sink { last } else { None }
                    }
                    Operation::Take(_) => None,
                };
                if let Some(link) = link {
                    let may_capture = self.may_capture(table, (index, position), link);
                    self.cells[table.cell(index, position)] =
                        Cell { is_viable: true, may_capture, link, visited: 0 };
                }
            }
        }
        Ok(())
    }

    /// [`Cell::may_capture`] of a viable cell with this link.
    fn may_capture(&self, table: Table, (index, position): (usize, usize), link: u32) -> bool {
        let at = |operation, position| self.cells[table.cell(operation, position)].may_capture;
        match table.program.operations[index] {
            Operation::End => false,
            Operation::Jump(target) => at(target, position),
            Operation::Fork(a, b) => at(a, position) || at(b, position),
            Operation::Gap { is_anchored } => {
                at(index + 1, position)
                    || self.can_pass(table, position, is_anchored) && at(index, position + 1)
            }
            // Two ways in a row differ, so one of them has captures.
            Operation::Take(_) => {
                let Way { captures, previous } = &self.ways[link as usize];
                !captures.is_empty() || previous.is_some() || at(index + 1, position + 1)
            }
        }
    }

    #[inline]
    fn can_pass(&self, table: Table, position: usize, is_anchored: bool) -> bool {
        position < table.count
            && (!is_anchored || self.siblings[table.siblings + position].is_anonymous(self.query))
    }

    /// Follows every path through the viable cells, depth first.
    fn follow(&mut self, table: Table<'t>, sink: &mut Sink) -> Result {
        let (bottom, captures, mut time) = (self.threads.len(), self.current.captures.len(), 1_u32);
        self.threads.push(Thread { operation: 0, position: 0, captures, since: time, way: None });
        while self.threads.len() > bottom
            && let Some(mut thread) = self.threads.pop()
        {
            self.current.captures.truncate(thread.captures);
            let taken =
                thread.way.take().map_or(0..0, |way| self.ways[way as usize].captures.clone());
            self.spend(1 + taken.len())?;
            if !taken.is_empty() {
                self.current.captures.extend_from_slice(&self.kept[taken]);
                time = time.checked_add(1).ok_or(Exhausted::Steps)?;
                (thread.captures, thread.since) = (self.current.captures.len(), time);
            }
            // It goes on by itself, and leaves on the stack what is to be tried after that.
            loop {
                let here = self.cells[table.cell(thread.operation, thread.position)];
                if here.is_viable && !here.may_capture {
                    (thread.operation, thread.position) =
                        (table.program.operations.len() - 1, table.count);
                }
                let Thread { operation, position, .. } = thread;
                let cell = &mut self.cells[table.cell(operation, position)];
                if !cell.is_viable || std::mem::replace(&mut cell.visited, time) >= thread.since {
                    break;
                }
                let link = cell.link;
                match table.program.operations[operation] {
                    Operation::End => break self.deliver(sink)?,
                    Operation::Jump(target) => thread.operation = target,
                    Operation::Fork(first, second) => {
                        self.threads.push(Thread { operation: second, ..thread });
                        thread.operation = first;
                    }
                    Operation::Gap { .. } if link as usize != position => {
                        thread.position = link as usize
                    }
                    Operation::Gap { is_anchored } => {
                        if self.can_pass(table, position, is_anchored)
                            && self.cells[table.cell(operation, position + 1)].is_viable
                        {
                            self.threads.push(Thread { position: position + 1, ..thread });
                        }
                        thread.operation += 1;
                    }
                    Operation::Take(_) => {
                        let ways = std::iter::successors(Some(link), |&way| {
                            self.ways[way as usize].previous
                        });
                        let next =
                            Thread { operation: operation + 1, position: position + 1, ..thread };
                        break self
                            .threads
                            .extend(ways.map(|way| Thread { way: Some(way), ..next }));
                    }
                }
            }
        }
        self.current.captures.truncate(captures);
        Ok(())
    }

    /// Gives `sink` the current captures, unless they are the last that it got.
    fn deliver(&mut self, sink: &mut Sink) -> Result {
        let captures = &self.current.captures;
        let (count, is_kept) = match sink {
            Sink::Ways { from, last } => {
                let own = &captures[*from..];
                if last
                    .is_none_or(|last| self.kept[self.ways[last as usize].captures.clone()] != *own)
                {
                    let previous =
                        last.replace(u32::try_from(self.ways.len()).map_err(|_| Exhausted::Steps)?);
                    self.ways.push(Way {
                        captures: self.kept.len()..self.kept.len() + own.len(),
                        previous,
                    });
                    self.kept.extend_from_slice(own);
                }
                (own.len(), true)
            }
            // A match without a table is linear in the tree.
            Sink::Caller { has_next } => {
                (if self.cells.is_empty() { 0 } else { captures.len() }, self.give(*has_next)?)
            }
        };
        self.spend(count * if is_kept { STEPS_PER_CAPTURE } else { 1 })
    }

    /// Gives the caller the current captures, if they are wanted, and says whether it has.
    #[inline(always)]
    fn give(&mut self, has_next: bool) -> Result<bool> {
        let (captures, predicates) =
            (&self.current.captures, &self.query.patterns[self.current.pattern].predicates);
        if captures.is_empty() || *captures == self.given {
            return Ok(false);
        }
        for predicate in predicates {
            let cost = predicate.cost(captures) as u64;
            self.bytes_left = self.bytes_left.checked_sub(cost).ok_or(Exhausted::Bytes)?;
            if !predicate.holds(captures) {
                return Ok(false);
            }
        }
        let is_wanted = self.range == (0..usize::MAX) || self.is_in_range();
        if is_wanted {
            (self.found)(&self.current);
            if has_next {
                self.given.clone_from(captures);
            }
        }
        Ok(is_wanted)
    }

    fn is_in_range(&self) -> bool {
        let spans = || self.current.captures.iter().map(|capture| capture.element.span());
        let reaches = |span: Span| span.end.max(span.start + 1) as usize > self.range.start;
        spans().next().is_some_and(|first| (first.start as usize) < self.range.end)
            && spans().any(reaches)
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Result {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Exhausted::Steps)?;
        Ok(())
    }
}

/// The first child of `node` that ends at `offset` or later.
#[inline]
fn first_child_near<'t, 's>(node: Node<'t, 's>, offset: usize) -> Option<Node<'t, 's>> {
    /// How many children are stepped through before a binary search of the tree is cheaper.
    const FEW: usize = 8;
    let is_before = |child: &Node| (child.span().end as usize) < offset;
    let next = node.children().take(FEW).find(|child| !is_before(child));
    next.or_else(|| {
        let last = node.children().nth(FEW)?;
        let inner = first_ending_after(node.tree(), offset - 1).filter(|_| is_before(&last));
        let mut around =
            std::iter::successors(inner, |it| it.parent()).take_while(|&it| it != node);
        around.find(|it| it.parent() == Some(node)).or(Some(last).filter(|it| !is_before(it)))
    })
}

/// Where the siblings and the cells of one run are.
#[derive(Clone, Copy)]
struct Table<'t> {
    program: &'t Program,
    siblings: usize,
    count: usize,
    cells: usize,
}

impl Table<'_> {
    #[inline]
    fn cell(&self, operation: usize, position: usize) -> usize {
        self.cells + position * self.program.operations.len() + operation
    }
}

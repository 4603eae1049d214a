//! The last resort: finish what is open, and skip input until some of it fits again.
//!
//! The *route* is a short way from the error to the end of the input. Any token that could stand
//! somewhere along it is a place to go on from.

use super::PATIENCE;
use super::candidates::{QUOTES, STRING_BYTES, column_of_line};
use super::closing;
use super::openers::opens_endless_string;
use super::search::{Error, Search};
use crate::Span;
use crate::input::edits::{Edit, Piece};
use crate::lexer::{Cursor, string_kind};
use crate::plan::{Engine, Need};
use alloc::vec::Vec;

/// How much of the route is looked at for places to go on from.
const NEAR_ROUTE: usize = 16;
/// How much of it is worked out at once. Each piece of such a leg is tried after all before it.
const LEG: usize = 48;
/// The last pieces of a leg, which may yet turn out to lead nowhere.
const UNSURE: usize = 4;
/// How many legs may close nothing. Under `peg`, what is open may have no ending at all.
const IDLE_LEGS: usize = 2;
/// How many pieces it may take to finish what one byte has begun.
const PIECES_PER_BYTE: usize = 4;
/// The steps for each piece of it, on average, besides the patience for one terminal.
const STEPS_PER_PIECE: u64 = 10_000;
/// What an edit that seems to leave a mode open costs more, in tokens. It is not ruled out, since
/// the token that would have closed the mode may be the stray one.
const OPEN_MODE_COST: usize = 64;
/// Rather than skip more than so many tokens from an error on, a few before it are skipped too.
const SHORT_SKIP: usize = 256;
const STRAY_TOKENS: usize = 2;
/// How many tokens after a quote may be skipped with it, and on how many bytes that is tried.
const TOKENS_PAST_QUOTE: usize = 32;
const BYTES_PAST_QUOTE: u32 = 1024;
/// The steps for trials, and more for each token that is skipped.
const BASE_STEPS: u64 = 50_000;
const STEPS_PER_TOKEN: u64 = 20;

struct Route<'a> {
    pieces: Vec<Piece<'a>>,
    /// What could stand after each number of them, from none on.
    exits: Vec<Vec<Piece<'a>>>,
    is_complete: bool,
}

/// Which piece a route takes next.
#[derive(Clone, Copy, PartialEq)]
enum Preference {
    /// The one that is likeliest to be missing.
    Cheap,
    /// One that the engine tries last. That leads out of a list, to a keyword that must follow it.
    Last,
}

fn route<'a>(search: &mut Search<'_, 'a>, at: Cursor, limit: usize, patience: u64) -> Route<'a> {
    route_by(Preference::Cheap, search, at, limit, patience)
}

fn route_by<'a>(
    preference: Preference,
    search: &mut Search<'_, 'a>,
    at: Cursor,
    limit: usize,
    patience: u64,
) -> Route<'a> {
    let mut route = Route { pieces: Vec::new(), exits: Vec::new(), is_complete: false };
    // Using a piece again costs more each time, so that the route cannot run in a circle.
    let mut used: Vec<Piece> = Vec::new();
    let deadline = search.steps() + limit as u64 * (STEPS_PER_PIECE + patience);
    while used.len() <= limit && search.steps() < deadline {
        let mut shortest = None;
        match search.probe(at, &route.pieces, patience) {
            Some((exits, may_end)) => {
                route.exits.push(exits);
                route.is_complete = may_end;
                shortest = search.toward_end();
            }
            None => {
                let Some(unfit) = route.pieces.pop() else { break };
                route.exits[route.pieces.len()].retain(|exit| *exit != unfit);
            }
        }
        let cost = |piece: &&Piece| match piece.need {
            Need::Always => 0,
            need => need as usize + used.iter().filter(|used| used == piece).count(),
        };
        // A word that a grammar always needs may still begin a clause, and a bracket only closes.
        let is_word =
            |piece: &Piece| piece.text.is_some_and(|it| it.starts_with(char::is_alphabetic));
        let rank = |piece: &&Piece| {
            let is_passed_over = preference == Preference::Last && !search.insists_on(piece);
            let is_clause = piece.need == Need::Always && is_word(piece);
            (Some(**piece) != shortest, is_passed_over, cost(piece), is_clause)
        };
        let next = route.exits.last().and_then(|exits| exits.iter().min_by_key(rank));
        let Some(&next) = next.filter(|_| !route.is_complete) else { break };
        route.pieces.push(next);
        used.push(next);
    }
    route
}

/// The first few pieces of the route from `at`.
pub(super) fn closers<'a>(search: &mut Search<'_, 'a>, at: Cursor) -> Vec<Piece<'a>> {
    route(search, at, NEAR_ROUTE / 2, PATIENCE).pieces
}

/// [`closers`], where a list has to be left for what must follow it.
pub(super) fn required<'a>(search: &mut Search<'_, 'a>, at: Cursor) -> Vec<Piece<'a>> {
    route_by(Preference::Last, search, at, NEAR_ROUTE / 2, PATIENCE).pieces
}

/// The edit that skips and supplies least, and lets the engine go on.
pub(super) fn nearest<'a>(search: &mut Search<'_, 'a>, error: &Error) -> Option<Edit<'a>> {
    if search.token(error.cursor()).is_none() {
        return to_the_end(search, error);
    }
    // The first of several stray tokens may have fitted, and closed what all the rest belongs in.
    let mut starts = error.window.iter().rev().take(1 + STRAY_TOKENS);
    let most = search.scale(SHORT_SKIP);
    let short = starts.find_map(|&from| skip_on(search, Edit::at(from), error, most));
    let edit = (past_quote(search, error, short.as_ref()).or(short))
        .or_else(|| skip_on(search, Edit::at(error.cursor()), error, usize::MAX));
    match edit {
        Some(edit) => closing::of_line(search, error, &edit, None).or(Some(edit)),
        None => to_the_end(search, error),
    }
}

/// The nearest edit that also skips the next quote, if it does better than `rival`.
///
/// After a stray or a lost quote, all strings are read as code and all code as strings. No edit of
/// whole tokens undoes that.
pub(super) fn past_quote<'a>(
    search: &mut Search<'_, 'a>,
    error: &Error,
    rival: Option<&Edit<'a>>,
) -> Option<Edit<'a>> {
    let has_lexer = !search.input.is_scannerless() && search.input.given.is_none();
    let mut first = search.deletion(error.cursor()).filter(|_| has_lexer)?;
    let rest = &search.input.source[first.skipped.start as usize..];
    let line = rest[..rest.floor_char_boundary(STRING_BYTES)].lines().next()?;
    let quote = line
        .char_indices()
        .find(|&(_, it)| QUOTES.contains(&it) && string_kind(search.input.plan, it).is_some())?;
    first.skipped.end = first.skipped.start + quote.0 as u32 + 1;
    let far = first.skipped.end.saturating_add(BYTES_PAST_QUOTE);
    let to_beat = rival.map_or(0, |rival| search.reach(rival, far, true));
    let rival_end = rival.map_or(u32::MAX, |rival| rival.skipped.end);
    (to_beat < far || rival_end > first.skipped.end).then_some(())?;
    let edit = skip_on(search, first, error, TOKENS_PAST_QUOTE)?;
    // What the rival has not got through may hold another mistake, and is not skipped.
    (rival.is_none() || edit.skipped.end <= to_beat).then_some(())?;
    // It must get as far as the rival and, unless it skips less, further.
    let wanted = to_beat.saturating_add(u32::from(edit.skipped.end >= rival_end)).max(1);
    (search.reach(&edit, far, true) >= wanted).then_some(edit)
}

/// [`nearest`] among the edits that skip what `skipping` does, and at most so many tokens more.
fn skip_on<'a>(
    search: &mut Search<'_, 'a>,
    mut skipping: Edit<'a>,
    error: &Error,
    most: usize,
) -> Option<Edit<'a>> {
    let from = skipping.from;
    let route = route(search, from, NEAR_ROUTE, PATIENCE);
    let vocabulary = &search.input.plan.vocabulary;
    // After a piece that changes the mode, the next token may be another than it seems.
    let moves = |piece: &Piece| !vocabulary.kind(piece.kind).moves.is_empty();
    let first_move = route.pieces.iter().position(moves).unwrap_or(usize::MAX);
    let mut deadline = search.steps() + BASE_STEPS;
    let mut best: Option<(usize, Edit)> = None;
    let mut skipped = usize::from(!skipping.skipped.is_empty());
    let (tests_columns, is_peg) =
        (search.input.plan.tests_columns(), matches!(search.input.plan.engine, Engine::Peg(_)));
    while let Some(next) = search.token(skipping.to()).filter(|_| skipped <= most) {
        // The route ends the input, so its exits lack all that needs a line of its own.
        // Nor do they have what only a look-ahead has tried.
        let begins_line = is_peg && column_of_line(search, skipping.to()).is_some();
        for (supplied, exits) in route.exits.iter().enumerate() {
            let cost = skipped + supplied;
            if search.steps() > deadline || best.as_ref().is_some_and(|best| best.0 <= cost) {
                break;
            }
            let may_fit = vocabulary.scannerless
                || begins_line && (tests_columns || supplied == 0)
                || supplied > first_move
                || exits.iter().any(|exit| exit.kind == next.token.kind);
            if cost > 0 && may_fit && skipping.to() >= error.cursor() {
                let edit = Edit { pieces: route.pieces[..supplied].into(), ..skipping };
                let enough = search.enough(edit.to());
                let reach = search.reach(&edit, enough, false);
                if search.is_enough(reach, edit.to())
                    && !opens_endless_string(search, &edit, error.cursor())
                {
                    let cost = cost + usize::from(search.leaves_mode_open(&edit)) * OPEN_MODE_COST;
                    best = best.filter(|best| best.0 <= cost).or(Some((cost, edit)));
                }
            }
        }
        let further = search.deletion(skipping.to())?;
        let start = if skipped == 0 { further.skipped.start } else { skipping.skipped.start };
        (skipping.skipped, skipping.resume) =
            (Span::new(start, further.skipped.end), further.resume);
        skipped += 1;
        deadline += STEPS_PER_TOKEN;
        if let Some((_, edit)) = best.take_if(|best| best.0 <= skipped) {
            return Some(edit);
        }
    }
    best.map(|best| best.1)
}

/// The edit that skips all from the error on, and supplies what the input then lacks.
pub(super) fn to_the_end<'a>(search: &mut Search<'_, 'a>, error: &Error) -> Option<Edit<'a>> {
    let (at, window) = (error.cursor(), &error.window);
    // Under `peg` the start of an alternative may lead nowhere, and has to be skipped as well.
    let starts = [at, window[window.len().saturating_sub(2)], window[0]];
    let mut unfinished = None;
    for from in starts {
        let quick = route(search, from, LEG, PATIENCE);
        if let Some(pieces) = ending(search, from, at.offset, &quick) {
            return Some(skipping_the_rest(search, from, pieces));
        }
        unfinished =
            unfinished.or((quick.pieces.len() > NEAR_ROUTE).then_some((from, quick.pieces)));
    }
    let (from, pieces) = unfinished?;
    let edit = skipping_the_rest(search, from, pieces);
    leg_by_leg(search, edit, at.offset)
}

/// The edit that skips every token from `from` on, and supplies `pieces`.
fn skipping_the_rest<'a>(
    search: &mut Search<'_, 'a>,
    from: Cursor,
    pieces: Vec<Piece<'a>>,
) -> Edit<'a> {
    let Some(mut edit) = search.deletion(from) else { return Edit { pieces, ..Edit::at(from) } };
    let mut last = from;
    while let Some(next) = search.token(last) {
        last = next.after();
    }
    let all = search.input.ending_at(from);
    // In the mode that the pieces lead to, trivia at the very end might be tokens.
    let has_modes = search.input.plan.automata.modes.len() > 1;
    edit.skipped.end = if has_modes { all.skipped.end } else { last.offset };
    Edit { pieces, resume: all.resume, ..edit }
}

/// Goes on with a route that is longer than a leg, by making most of each leg final.
///
/// `length` is that of the input before the error.
fn leg_by_leg<'a>(
    search: &mut Search<'_, 'a>,
    mut edit: Edit<'a>,
    length: u32,
) -> Option<Edit<'a>> {
    let (mut room, mut idle_legs) = (PIECES_PER_BYTE * length as usize, 0);
    let deadline = search.steps() + (u64::from(length) + LEG as u64) * STEPS_PER_PIECE;
    let last_closer = |pieces: &[Piece]| pieces.iter().rposition(|it| it.need == Need::Always);
    while edit.pieces.len() > NEAR_ROUTE && search.steps() < deadline {
        let sure = &edit.pieces[..edit.pieces.len() - UNSURE];
        edit.pieces.truncate(last_closer(sure).map_or(sure.len(), |last| last + 1));
        room = room.checked_sub(edit.pieces.len())?;
        idle_legs += usize::from(!closes_more(&edit.pieces));
        (idle_legs <= IDLE_LEGS).then_some(())?;
        let again = edit.pieces.clone();
        let mut end = search.commit_at_the_end(edit)?;
        // Deep input mostly repeats itself, and one trial then does for a whole leg.
        if again.len() > NEAR_ROUTE && again.iter().all(|piece| piece.need == Need::Always) {
            while search.probe(end, &again, PATIENCE).is_some() {
                room = room.checked_sub(again.len())?;
                end = search.commit_at_the_end(Edit { pieces: again.clone(), ..Edit::at(end) })?;
            }
        }
        let quick = route(search, end, LEG, PATIENCE);
        // While closers come, it is the depth and not a lack of patience that makes the route long.
        if (quick.is_complete || last_closer(&quick.pieces).is_none())
            && let Some(pieces) = ending(search, end, length, &quick)
        {
            return Some(Edit { pieces, ..Edit::at(end) });
        }
        edit = Edit { pieces: quick.pieces, ..Edit::at(end) };
    }
    None
}

/// Whether `pieces` have more closers than opening brackets, or say one thing over and over.
fn closes_more(pieces: &[Piece]) -> bool {
    let count = |test: fn(&&Piece) -> bool| pieces.iter().filter(test).count();
    count(|it| it.need == Need::Always) > count(|it| matches!(it.text, Some("(" | "[" | "{" | "<")))
        || pieces.iter().all(|it| pieces[..pieces.len().min(3)].contains(it))
}

/// The pieces that finish the input at `from`: those of `quick`, or a few that more patience finds.
fn ending<'a>(
    search: &mut Search<'_, 'a>,
    from: Cursor,
    length: u32,
    quick: &Route<'a>,
) -> Option<Vec<Piece<'a>>> {
    if quick.is_complete {
        return Some(quick.pieces.clone());
    }
    // Ending may take a step for each level of a list that recurses to the right.
    let patient = route(search, from, NEAR_ROUTE, 16 * u64::from(length));
    let route = match patient.is_complete {
        true => patient,
        false => route_by(Preference::Last, search, from, LEG, PATIENCE),
    };
    route.is_complete.then_some(route.pieces)
}

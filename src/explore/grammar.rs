//! Draws text from a rule of ABNF.

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use fastrand::Rng;

use super::abnf::{self, Rules, Term};
use super::generate::{self, below, one_in, pick};
use crate::config::fuzz::GrammarRule;
use crate::files;
use crate::model::{Diagnostic, suggestion};

const MAX_FILE_BYTES: u64 = 256 << 10;
/// The most steps that a rule's shortest text may take. A step is a term or a byte.
const MAX_COST: u64 = 1 << 16;
const ENDLESS: u64 = u64::MAX;

pub struct Grammar {
    rules: Rules,
    /// For each term, the fewest steps in which it can be drawn.
    costs: Vec<u64>,
    start: usize,
}

impl Grammar {
    pub fn load(root: &Path, wanted: &GrammarRule) -> Result<Self, Diagnostic> {
        let shown = wanted.file.display().to_string();
        let text = files::read_text(&root.join(&wanted.file), &shown, MAX_FILE_BYTES)?;
        Self::new(&text, &wanted.rule).map_err(|problem| problem.in_file(shown))
    }

    fn new(text: &str, rule: &str) -> Result<Self, Diagnostic> {
        let placed = |problem: Diagnostic, at: &Range<usize>| {
            problem.at_offset(text, at.start).marking(text, at.clone())
        };
        let rules =
            abnf::parse(text).map_err(|error| placed(Diagnostic::error(error.cause), &error.at))?;
        let unknown = |name: &str| {
            let mut names = Vec::from_iter(rules.by_name.keys());
            names.sort();
            Diagnostic::error(format!("there is no rule `{name}`")).hint(suggestion(name, names))
        };
        let start = *rules.by_name.get(&rule.to_ascii_lowercase()).ok_or_else(|| unknown(rule))?;

        // An RFC's other rules may lean on other documents, so only those in use must be whole.
        let (mut open, mut is_used) = (vec![start], vec![false; rules.terms.len()]);
        while let Some(index) = open.pop() {
            match &rules.terms[index] {
                _ if std::mem::replace(&mut is_used[index], true) => {}
                Term::Choice(terms) | Term::Sequence(terms) => open.extend(terms),
                Term::Repeat { term, times } => open.extend((*times.end() > 0).then_some(term)),
                Term::Rule { name, at } => match rules.by_name.get(name) {
                    Some(term) => open.push(*term),
                    None => return Err(placed(unknown(name), at)),
                },
                Term::Prose(at) => {
                    let problem = Diagnostic::error("no text can be drawn from prose");
                    return Err(placed(problem, at).hint("write it as ABNF"));
                }
                Term::Text { .. } | Term::Point(_) => {}
            }
        }
        let costs = costs(&rules);
        match costs[start] {
            ENDLESS => Err(Diagnostic::error(format!("every way through `{rule}` is endless"))),
            cost if cost > MAX_COST => Err(Diagnostic::error(format!(
                "the shortest text of `{rule}` takes more than the limit of {MAX_COST} steps"
            ))),
            _ => Ok(Self { rules, costs, start }),
        }
    }

    pub fn draw(&self, rng: &mut Rng) -> String {
        // The steps that may be spent beyond the fewest. With none left, every choice is a cheapest one.
        let mut spare: u64 = 16 << rng.u32(..7);
        let (mut text, mut open) = (String::new(), vec![self.start]);
        while let Some(index) = open.pop() {
            match &self.rules.terms[index] {
                Term::Choice(terms) => {
                    let extra =
                        |term: &usize| self.costs[*term].saturating_sub(self.costs[index] - 1);
                    let affordable = Vec::from_iter(terms.iter().filter(|it| extra(it) <= spare));
                    if let Some(term) = pick(rng, &affordable) {
                        spare -= extra(term);
                        open.push(**term);
                    }
                }
                Term::Sequence(terms) => open.extend(terms.iter().rev()),
                Term::Repeat { term, times } => {
                    let (mut count, cost) = (*times.start(), self.costs[*term]);
                    while count < *times.end() && cost <= spare && rng.bool() {
                        (count, spare) = (count + 1, spare - cost);
                    }
                    open.extend((0..count).map(|_| term));
                }
                Term::Text { text: own, any_case: true } if one_in(rng, 8) => {
                    let flip = |c: char| {
                        if rng.bool() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() }
                    };
                    text.extend(own.chars().map(flip));
                }
                Term::Text { text: own, .. } => text += own,
                Term::Point(range) => text.extend(character(rng, range)),
                Term::Rule { name, .. } => open.extend(self.rules.by_name.get(name)),
                Term::Prose(_) => {}
            }
        }
        text
    }
}

fn costs(rules: &Rules) -> Vec<u64> {
    let mut costs = vec![ENDLESS; rules.terms.len()];
    // Anything finite stays below `ENDLESS`, however large.
    let step = |cost: u64| cost.min(2 * MAX_COST) + 1;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        // Rules mostly use those below them, and a term's parts come before it.
        for index in (0..costs.len()).rev().chain(0..costs.len()) {
            let finite = |term: &usize| Some(costs[*term]).filter(|cost| *cost != ENDLESS);
            let inner = match &rules.terms[index] {
                Term::Choice(terms) => terms.iter().filter_map(finite).min(),
                Term::Sequence(terms) => terms.iter().map(finite).sum(),
                Term::Repeat { times, .. } if *times.start() == 0 => Some(0),
                Term::Repeat { term, times } => {
                    finite(term).map(|it| it * u64::from(*times.start()))
                }
                Term::Text { text, .. } => Some(text.len() as u64),
                Term::Point(_) => Some(0),
                Term::Rule { name, .. } => rules.by_name.get(name).and_then(finite),
                Term::Prose(_) => None,
            };
            let cost = inner.map_or(ENDLESS, step);
            changed |= cost < costs[index];
            costs[index] = costs[index].min(cost);
        }
    }
    costs
}

/// Often an end of the range, or an awkward character within it. Never a surrogate.
fn character(rng: &mut Rng, range: &RangeInclusive<u32>) -> Option<char> {
    let point = match below(rng, 8) {
        0 => *range.start(),
        1 => *range.end(),
        2..6 => generate::character(rng).into(),
        _ => u32::MAX,
    };
    let point = if range.contains(&point) { point } else { rng.u32(range.clone()) };
    char::from_u32(point).or_else(|| range.clone().find_map(char::from_u32))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn language(text: &str) -> Vec<String> {
        let grammar = Grammar::new(text, "S").unwrap();
        let mut rng = Rng::with_seed(1);
        BTreeSet::from_iter((0..2000).map(|_| grammar.draw(&mut rng))).into_iter().collect()
    }

    #[test]
    fn each_form_gives_all_of_its_texts_and_no_other() {
        for (text, texts) in [
            ("s = \"a\" / %s\"b\"", &["A", "a", "b"][..]),
            ("s = 2*3%x61 [%d98.99]", &["aa", "aaa", "aaabc", "aabc"]),
            ("s = 2BIT", &["00", "01", "10", "11"]),
            ("s = %b110000-110001 ; a comment\r\n  / (SP\r\n  SP)\r\n", &["  ", "0", "1"]),
            ("   s = t\n\n   t = \"1\"\n   s =/ \"2\"\n   unused = <prose> other", &["1", "2"]),
            ("s = DIGIT 0<nothing>\ndigit = \"7\"", &["7"]),
            ("s = %xD7FF-E000", &["\u{d7ff}", "\u{e000}"]),
        ] {
            assert_eq!(language(text), texts, "{text}");
        }
    }

    #[test]
    fn recursion_ends() {
        let texts = language("s = s s s / \"(\" s \")\" / \"\"");
        assert!(texts.iter().all(|text| text.matches('(').count() * 2 == text.len()));
        assert!(texts.iter().any(|text| text.contains("(((")));
    }

    #[test]
    fn a_grammar_that_cannot_be_drawn_from_says_why() {
        let deep = format!("s = {}", "(".repeat(10_000));
        for (text, cause) in [
            ("t = \"a\"", "no rule `S`"),
            ("s = t", "no rule `t`"),
            ("s = \"a\" s", "endless"),
            ("s = 4000000000(4000000000\"a\")", "the limit"),
            ("s = <words>", "prose"),
            ("s = (\"a\"\nt = s", "has no `)`"),
            ("s = \"a", "no closing"),
            ("s =\nt = s", "ends too soon"),
            ("s = 3*2\"a\"", "above the most"),
            ("s = %x62-61", "no Unicode character"),
            ("s = %x110000", "above U+10FFFF"),
            ("s = \"a\" | \"b\"", "expected a rule's name"),
            ("s = \"a\"\ns = \"b\"", "twice"),
            (&deep, "nest deeper"),
        ] {
            let problem = Grammar::new(text, "S").err().unwrap();
            assert!(problem.cause.contains(cause), "{text}: {}", problem.cause);
        }
    }
}

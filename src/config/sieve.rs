//! Narrows a long list of patterns to the few that could match a text, in one pass over the text.

use std::borrow::Cow;
use std::collections::HashMap;

use aho_corasick::AhoCorasick;

/// So few patterns are quicker to try than to index.
const FEW: usize = 8;

/// Each pattern is looked for by one of its literal pieces: the one that fewest others have.
#[derive(Default)]
pub struct Sieve {
    finder: Option<AhoCorasick>,
    /// For each piece in the finder, the numbers of its patterns.
    numbers: Vec<Vec<usize>>,
    always: Vec<usize>,
}

impl Sieve {
    /// Each pattern is given as a number, and pieces that all occur in any text that it matches.
    /// The numbers come in order, and may repeat.
    pub fn new(patterns: Vec<(usize, Vec<&str>)>) -> Self {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for piece in patterns.iter().flat_map(|(_, pieces)| pieces) {
            *uses.entry(piece).or_default() += 1;
        }
        let (mut by_piece, mut always) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (number, pieces) in &patterns {
            let usable = pieces.iter().filter(|piece| patterns.len() > FEW && !piece.is_empty());
            match usable.min_by_key(|piece| (uses[**piece], usize::MAX - piece.len())) {
                Some(piece) => by_piece.entry(*piece).or_default().push(*number),
                None => always.push(*number),
            }
        }
        always.dedup();
        let (pieces, numbers): (Vec<_>, Vec<_>) = by_piece.into_iter().unzip();
        let finder = (!pieces.is_empty())
            .then(|| AhoCorasick::new(pieces).expect("a config is far smaller than its limits"));
        Self { finder, numbers, always }
    }

    /// The numbers of all patterns that match `text` or a part of it, among others; in order.
    pub fn candidates(&self, text: &str) -> Cow<'_, [usize]> {
        let Some(finder) = &self.finder else { return Cow::Borrowed(&self.always) };
        let found = finder.find_overlapping_iter(text);
        let found = found.flat_map(|piece| &self.numbers[piece.pattern().as_usize()]);
        let mut numbers = Vec::from_iter(found.chain(&self.always).copied());
        numbers.sort_unstable();
        numbers.dedup();
        Cow::Owned(numbers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::wildcard_matches;

    fn of(patterns: &[String]) -> Sieve {
        Sieve::new(patterns.iter().map(|text| text.split('*').collect()).enumerate().collect())
    }

    #[test]
    fn no_pattern_that_matches_is_sieved_out() {
        let mut random = fastrand::Rng::with_seed(12);
        let mut word = |letters: &[char]| -> String {
            (0..random.usize(..7)).map(|_| letters[random.usize(..letters.len())]).collect()
        };
        let patterns = Vec::from_iter((0..200).map(|_| word(&['a', 'é', '/', '*'])));
        let sieve = of(&patterns);
        for text in (0..300).map(|_| word(&['a', 'é', '/'])) {
            let candidates = sieve.candidates(&text);
            for (number, pattern) in patterns.iter().enumerate() {
                let kept = candidates.contains(&number);
                assert!(kept || !wildcard_matches(pattern, &text), "{pattern} {text}");
            }
        }
    }

    #[test]
    fn a_text_meets_few_of_many_patterns_wherever_they_differ() {
        for shape in ["shared.group/<N>*", "*<N>", "shared.group/*<N>*tail"] {
            let patterns = Vec::from_iter((0..2000).map(|n| shape.replace('N', &n.to_string())));
            assert_eq!(*of(&patterns).candidates("shared.group/<1234>tail"), [1234]);
        }
    }
}

//! The shape of a message: its own words, without what it repeats of the input.

use super::ingredients::Ingredients;
use crate::judge::general;
use crate::model::Outcome;

const MAX_WORDS: usize = 14;

#[derive(Debug, Clone, Default)]
pub struct Wording(Vec<Word>);

#[derive(Debug, Clone)]
struct Word {
    text: String,
    /// Whether the input has it too, so that it may be a quotation with no quotes.
    is_echo: bool,
}

impl Wording {
    /// Of a rejection, with its name and code, or of a crash. Other answers have none.
    pub fn of(outcome: &Outcome, input: &Ingredients) -> Self {
        let mut wording = Self::default();
        match outcome {
            Outcome::Rejection(rejection) => {
                rejection.name.iter().for_each(|name| wording.push(general(name), false));
                rejection.code.iter().for_each(|code| wording.push(code.to_string(), false));
            }
            // Here a number is an exit status or a signal.
            Outcome::Crash(message) if message.starts_with("the process") => {
                wording.push(message.lines().next().unwrap_or_default(), false)
            }
            Outcome::Crash(_) => {}
            _ => return wording,
        }
        let message = general(outcome.text());
        let words =
            message.split_whitespace().map(|word| word.trim_end_matches([',', '.', ':', ';']));
        let words =
            words.filter(|word| word.len() > 1 && word.bytes().all(|it| it.is_ascii_alphabetic()));
        words.take(MAX_WORDS).for_each(|word| wording.push(word, input.could_give(word)));
        wording
    }

    pub fn push(&mut self, text: impl Into<String>, is_echo: bool) {
        self.0.push(Word { text: text.into(), is_echo });
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self
                .0
                .iter()
                .zip(&other.0)
                .all(|(a, b)| a.text == b.text || (a.is_echo && b.is_echo))
    }

    pub fn own_words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|word| !word.is_echo).map(|word| word.text.as_str())
    }
}

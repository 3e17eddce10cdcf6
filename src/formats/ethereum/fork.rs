//! The order of the forks, and the `network` conditions on it.

use crate::config::Corpus;
use crate::model::suggestion;

const DEFAULT: &str = "Cancun";

/// In place of a corpus's fork: each filled test runs on the newest that it is filled for.
pub const NEWEST: &str = "newest";

#[rustfmt::skip]
const FORKS: [&str; 24] = [
    "Frontier", "Homestead", "EIP150", "EIP158", "Byzantium", "Constantinople", "ConstantinopleFix", "Istanbul",
    "MuirGlacier", "Berlin", "London", "ArrowGlacier", "GrayGlacier", "Paris", "Shanghai", "Cancun", "Prague",
    "Osaka", "BPO1", "BPO2", "BPO3", "BPO4", "BPO5", "Amsterdam",
];

/// Other names of the same forks.
const ALIASES: [(&str, &str); 4] = [
    ("TangerineWhistle", "EIP150"),
    ("SpuriousDragon", "EIP158"),
    ("Petersburg", "ConstantinopleFix"),
    ("Merge", "Paris"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fork(usize);

impl Fork {
    /// The fork of whatever does not choose its own.
    pub fn of(corpus: Option<&Corpus>) -> Result<Self, String> {
        let name = corpus.and_then(|corpus| corpus.fork.as_deref());
        Self::named(name.filter(|name| *name != NEWEST).unwrap_or(DEFAULT))
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let usual =
            ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, usual)| usual);
        let position = FORKS.iter().position(|fork| *fork == usual);
        position
            .map(Self)
            .ok_or_else(|| format!("unknown fork `{name}`; {}", suggestion(name, FORKS)))
    }

    pub fn name(self) -> &'static str {
        FORKS[self.0]
    }

    /// Whether it meets a condition such as `Cancun`, `>=Berlin` or `>=Berlin<Prague`.
    pub fn meets(self, condition: &str) -> Result<bool, String> {
        let is_sign = |c: char| matches!(c, '<' | '>' | '=');
        let (mut rest, mut met) = (condition, true);
        loop {
            let (sign, tail) = rest.split_at(rest.find(|c| !is_sign(c)).unwrap_or(rest.len()));
            let (name, tail) = tail.split_at(tail.find(is_sign).unwrap_or(tail.len()));
            let other = Self::named(name.trim())?;
            met &= match sign {
                "" => self == other,
                ">=" => self >= other,
                ">" => self > other,
                "<=" => self <= other,
                "<" => self < other,
                _ => return Err(format!("`{sign}` is not one of >=, >, <= and <")),
            };
            if tail.is_empty() {
                return Ok(met);
            }
            rest = tail;
        }
    }
}

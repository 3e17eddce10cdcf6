//! The table of registered runtime errors: a code, a tab and a name on each line.

use std::collections::BTreeMap;

use super::scenario::RuntimeError;
use crate::model::Diagnostic;

pub struct Registry(BTreeMap<u64, String>);

impl Registry {
    pub fn parse(text: &str, shown: &str) -> Result<Self, Diagnostic> {
        let mut names = BTreeMap::new();
        for (index, line) in text.lines().enumerate() {
            let refuse = |cause: String| Diagnostic::error(cause).in_file(shown).at_line(index + 1);
            let columns: Vec<&str> = line.trim().split('\t').map(str::trim).collect();
            let (code, name) = match columns[..] {
                [""] | ["code", "name", ..] => continue,
                [code, name, ..] if !name.is_empty() => (code, name),
                _ => return Err(refuse("a line holds a code, a tab and a name".to_owned())),
            };
            let code: u64 = code.parse().map_err(|_| refuse(format!("{code:?} is not a code")))?;
            if let Some(first) = names.insert(code, name.to_owned()) {
                return Err(refuse(format!("code {code} is already registered, as `{first}`")));
            }
        }
        Ok(Self(names))
    }

    pub fn check(&self, RuntimeError { code, name }: &RuntimeError) -> Result<(), Diagnostic> {
        let problem = Diagnostic::error(match self.0.get(code) {
            Some(registered) if registered == name => return Ok(()),
            Some(registered) => format!("runtime error {code} is `{registered}`, not `{name}`"),
            None => format!("runtime error {code} is not registered"),
        });
        Err(match self.0.iter().find(|(_, registered)| *registered == name) {
            Some((code, _)) => problem.hint(format!("`{name}` has code {code}")),
            None => problem,
        })
    }
}

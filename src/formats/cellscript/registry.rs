//! The table of registered runtime errors: a code, a tab and a name on each line, or in Markdown.

use std::collections::BTreeMap;

use super::scenario::RuntimeError;
use crate::model::Diagnostic;

pub struct Registry(BTreeMap<u64, String>);

/// The rows of a page's tables that have `Code` and `Name` first, with tabs and on their own lines.
fn rows_of_markdown(page: &str) -> String {
    let mut within = false;
    let rows = page.lines().map(|line| {
        let cells = line.trim().strip_prefix('|').into_iter().flat_map(|row| row.split('|'));
        let cells = Vec::from_iter(cells.take(2).map(|cell| cell.trim().trim_matches('`')));
        let row = cells.join("\t");
        within = row.eq_ignore_ascii_case("code\tname") || (within && !cells.is_empty());
        if within && !row.starts_with(['-', ':']) { row + "\n" } else { "\t\n".to_owned() }
    });
    rows.collect()
}

impl Registry {
    pub fn parse(text: &str, shown: &str) -> Result<Self, Diagnostic> {
        let text = if shown.ends_with(".md") { &rows_of_markdown(text) } else { text };
        let mut table = csv::ReaderBuilder::new();
        table.delimiter(b'\t').has_headers(false).flexible(true).trim(csv::Trim::All);
        let (mut names, mut columns) = (BTreeMap::new(), (0, 1));
        for row in table.from_reader(text.as_bytes()).into_records() {
            let row = row.map_err(|error| Diagnostic::error(error).in_file(shown))?;
            let line = row.position().map_or(1, |position| position.line() as usize);
            let refuse =
                |cause: String| Diagnostic::error(cause).in_file(shown).on_line(text, line);
            let column = |title| row.iter().position(|cell| cell.eq_ignore_ascii_case(title));
            if let Some(heading) = column("code").zip(column("name")) {
                columns = heading;
                continue;
            }
            let (code, name) = match (row.get(columns.0), row.get(columns.1)) {
                _ if row.iter().all(str::is_empty) => continue,
                (Some(code), Some(name)) if !name.is_empty() => (code, name),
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

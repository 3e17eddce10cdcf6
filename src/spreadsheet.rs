//! CSV files that are safe to open in a spreadsheet, and still read after one has saved them.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::model::Diagnostic;

/// Marks a cell as text.
const GUARD: char = '\'';

/// `text` as a cell that a spreadsheet neither runs nor turns into a number or a date. Text with
/// control characters becomes a guarded JSON string, so a row is one line. [`text`] undoes both.
pub fn cell(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte < b' ') {
        return format!("{GUARD}{}", serde_json::Value::from(text)).into();
    }
    let start = text.trim_start();
    let numeric = start.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        && !start.contains(|other: char| other.is_alphabetic() && !matches!(other, 'e' | 'E'));
    let boolean = start.eq_ignore_ascii_case("true") || start.eq_ignore_ascii_case("false");
    match numeric || boolean || start.starts_with(['=', '+', '-', '@', GUARD]) {
        true => format!("{GUARD}{text}").into(),
        false => text.into(),
    }
}

/// The text that [`cell`] was given.
pub fn text(cell: &str) -> Cow<'_, str> {
    match cell.strip_prefix(GUARD) {
        Some(rest) => serde_json::from_str(rest)
            .ok()
            .filter(|_| rest.starts_with('"'))
            .map_or(rest.into(), Cow::Owned),
        None => cell.into(),
    }
}

/// Reads a CSV file with a header, a row at a time. It may have a byte order mark, CRLF line ends,
/// semicolons or tabs for commas, blank rows, and its columns in any order.
pub struct CsvFile {
    reader: csv::Reader<BufReader<File>>,
    header: csv::StringRecord,
    row: csv::StringRecord,
    shown: String,
}

impl CsvFile {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let shown = path.display().to_string();
        let unreadable =
            |error| Diagnostic::error(format!("cannot be read: {error}")).in_file(&shown);
        let mut file = BufReader::with_capacity(1 << 16, File::open(path).map_err(unreadable)?);
        let start = file.fill_buf().map_err(unreadable)?;
        let delimiter = start.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader =
            csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(file);
        let header = reader.headers().map_err(|error| problem(&error, &shown))?.clone();
        Ok(Self { reader, header, row: csv::StringRecord::new(), shown })
    }

    /// The names of the columns, in their order.
    pub fn header(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.header.iter().map(text)
    }

    /// Where a column is, or an error that says that it is missing.
    pub fn column(&self, name: &str) -> Result<usize, Diagnostic> {
        self.header().position(|other| other == name).ok_or_else(|| {
            Diagnostic::error(format!("has no column `{name}`")).in_file(&self.shown).at_line(1)
        })
    }

    /// Moves to the next row that is not blank, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool, Diagnostic> {
        loop {
            let read = self.reader.read_record(&mut self.row);
            let found = read.map_err(|error| problem(&error, &self.shown))?;
            if !found || !self.row.as_slice().is_empty() {
                return Ok(found);
            }
        }
    }

    /// The text of a cell of this row; empty if the row ends before it.
    pub fn get(&self, column: usize) -> Cow<'_, str> {
        text(self.row.get(column).unwrap_or_default())
    }

    /// An error at this row.
    pub fn error(&self, cause: impl Display) -> Diagnostic {
        let line = self.row.position().map(|position| position.line() as usize);
        Diagnostic { line, ..Diagnostic::error(cause).in_file(&self.shown) }
    }
}

fn problem(error: &csv::Error, shown: &str) -> Diagnostic {
    let line = error.position().map(|position| position.line() as usize);
    let diagnostic = match error.kind() {
        csv::ErrorKind::Utf8 { .. } => Diagnostic::error("is not UTF-8").hint("save it as UTF-8"),
        _ => Diagnostic::error(format!("cannot be read: {error}")),
    };
    Diagnostic { line, ..diagnostic.in_file(shown) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_never_a_formula_and_gives_its_text_back() {
        let risky =
            ["=1+1", " @SUM(A1)", "-2", "+x", "\t=1", "007", "1/2", "1e5", "TRUE", "a\0\r\n"];
        for original in risky.into_iter().chain(["'", "'\"a\"", "\"a\"\n"]) {
            let written = cell(original);
            assert!(written.starts_with(GUARD) && !written.contains(char::is_control), "{written}");
            assert_eq!(text(&written), original);
        }
        for plain in ["", "hash/empty", "\"a\"", "{\"a\":\"\\n\"}", "2024/leap"] {
            assert_eq!((cell(plain), text(plain)), (plain.into(), plain.into()));
        }
    }

    #[test]
    fn a_file_that_a_spreadsheet_saved_still_reads() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\u{feff}\"id\";status\r\n;\r\n'=a,b;passed\r\nshort\r\n").unwrap();
        let mut saved = CsvFile::open(file.path()).unwrap();
        let (id, status) = (saved.column("id").unwrap(), saved.column("status").unwrap());
        let mut rows = Vec::new();
        while saved.advance().unwrap() {
            rows.push(format!("{} {}", saved.get(id), saved.get(status)));
        }
        assert_eq!(rows, ["=a,b passed", "short "]);
        assert!(saved.column("kind").is_err());
    }
}

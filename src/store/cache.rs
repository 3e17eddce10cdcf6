//! The cache's file: CSV, with a row for what one implementation answered to one case.
//!
//! Rows are appended, and the last one counts. Only their places are held in memory.

use std::collections::{HashMap, HashSet};
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Diagnostic, Digest};
use crate::spreadsheet::{self, CsvFile};
use crate::{files, platform};

const COLUMNS: [&str; 8] =
    ["case", "implementation", "level", "answers", "part", "question", "build", "check"];

/// A spreadsheet cuts a cell at 32,767 characters, so longer answers go on in further rows.
const PART_BYTES: usize = 30_000;

/// What one implementation answered to one case.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub case: String,
    pub implementation: String,
    pub level: String,
    /// JSON with no control character.
    pub answers: String,
    /// Of all that was asked.
    pub question: Digest,
    /// Of the implementation that answered.
    pub build: Digest,
}

/// A row whose `check` is right.
struct Row {
    /// With only this row's part of the answers.
    entry: Entry,
    /// Empty, or such as `2 of 3 b3:..`, with the digest of all the parts.
    part: String,
}

impl Row {
    fn cells(&self) -> [String; 8] {
        let Entry { case, implementation, level, answers, question, build } = self.entry.clone();
        let (part, question, build) = (self.part.clone(), question.to_string(), build.to_string());
        let mut cells =
            [case, implementation, level, answers, part, question, build, String::new()];
        cells[7] = check(&cells[..7]);
        cells
    }

    fn parse(cells: [String; 8]) -> Option<Self> {
        (cells[7] == check(&cells[..7])).then_some(())?;
        let [case, implementation, level, answers, part, question, build, _] = cells;
        let (question, build) = (question.parse().ok()?, build.parse().ok()?);
        Some(Self { entry: Entry { case, implementation, level, answers, question, build }, part })
    }

    /// Which part this is, of how many, and the digest that they share.
    fn place(&self) -> (usize, usize, &str) {
        let mut words = self.part.split(' ').filter(|word| *word != "of");
        let mut number = || words.next().and_then(|word| word.parse().ok()).unwrap_or(1);
        (number(), number(), words.next().unwrap_or_default())
    }
}

fn check(cells: &[String]) -> String {
    Digest::of(cells.join("\0")).to_string()
}

/// Two rows may share one by chance, which costs a rerun: what is read back is checked.
fn key(case: &str, implementation: &str, part: usize) -> u64 {
    xxh3_64(format!("{case}\0{implementation}\0{part}").as_bytes())
}

/// Where the rows that count are.
#[derive(Default)]
struct Index {
    places: HashMap<u64, u64>,
    /// Whether there are rows that later ones replace.
    untidy: bool,
}

impl Index {
    fn note(&mut self, row: &Row, place: u64) {
        let key = |part| key(&row.entry.case, &row.entry.implementation, part);
        let (part, parts, _) = row.place();
        self.untidy |= self.places.insert(key(part), place).is_some();
        // Longer answers of an earlier run leave parts behind.
        self.untidy |= (parts + 1..).map_while(|part| self.places.remove(&key(part))).count() > 0;
    }
}

/// Writes rows, and notes the offset of each.
#[derive(Default)]
struct Appender {
    index: Index,
    length: u64,
}

impl Appender {
    fn start(out: &mut impl Write) -> io::Result<Self> {
        let mut appender = Self::default();
        appender.line(&COLUMNS, out)?;
        Ok(appender)
    }

    fn append(&mut self, row: &Row, out: &mut impl Write) -> io::Result<()> {
        self.index.note(row, self.length);
        self.line(&row.cells(), out)
    }

    fn line(&mut self, cells: &[impl AsRef<str>], out: &mut impl Write) -> io::Result<()> {
        // Always quoted, since a spreadsheet in another locale takes a semicolon for a separator.
        let mut writer = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::Always)
            .buffer_capacity(512)
            .from_writer(Vec::new());
        let cells = Vec::from_iter(cells.iter().map(|text| spreadsheet::cell(text.as_ref())));
        writer.write_record(cells.iter().map(|cell| cell.as_bytes()))?;
        let line = writer.into_inner().map_err(|error| error.into_error())?;
        self.length += line.len() as u64;
        out.write_all(&line)
    }
}

pub struct Cache {
    path: PathBuf,
    /// Opened to append.
    file: File,
    _claim: File,
    reader: csv::Reader<File>,
    appender: Appender,
}

impl Cache {
    /// Opens or creates the file. It is first written afresh from its sound rows, so that rows can
    /// be appended whatever a kill or a spreadsheet has left. Also gives the warnings about that.
    pub fn open(path: &Path) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        if path.exists() && !path.is_file() {
            return Err(not_a_cache(path, "it is not a file"));
        }
        let _folder = files::lock(path)?;
        let old = path.exists().then(|| lock(path)).transpose()?;
        let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
        let mut saved = has_content.then(|| SavedRows::open(path)).transpose()?;
        let mut warnings = Vec::new();
        let rows = std::iter::from_fn(|| {
            let row = saved.as_mut()?.next();
            warnings
                .extend(saved.take_if(|_| row.is_none()).into_iter().flat_map(SavedRows::warnings));
            row
        });
        let appender = rewrite(path, rows)?;
        drop(old);
        let _claim = lock(path)?;
        let file =
            File::options().append(true).open(path).map_err(|error| unusable(path, &error))?;
        let reader = File::open(path).map_err(|error| unusable(path, &error))?;
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(reader);
        Ok((Self { path: path.to_owned(), file, _claim, reader, appender }, warnings))
    }

    pub fn get(&mut self, case: &str, implementation: &str) -> Option<Entry> {
        let mut part = |number| {
            let offset = *self.appender.index.places.get(&key(case, implementation, number))?;
            read_row(&mut self.reader, offset)
                .filter(|row| row.entry.case == case && row.entry.implementation == implementation)
        };
        let first = part(1)?;
        let (_, parts, digest) = first.place();
        if parts == 1 {
            return Some(first.entry);
        }
        let mut answers = first.entry.answers.clone();
        for number in 2..=parts {
            answers += &part(number)?.entry.answers;
        }
        (Digest::of(&answers).to_string() == digest).then_some(Entry { answers, ..first.entry })
    }

    /// Appends the entries with one write, so that they are there if the run is killed.
    pub fn put(&mut self, entries: Vec<Entry>) -> Result<(), Diagnostic> {
        let mut lines = Vec::new();
        entries
            .into_iter()
            .flat_map(split)
            .try_for_each(|row| self.appender.append(&row, &mut lines))
            .and_then(|()| self.file.write_all(&lines))
            .map_err(|error| unusable(&self.path, &error))
    }

    /// Syncs the file, and drops the rows that later ones replace. Gives a warning if another
    /// file has taken its place, which is left as it is.
    pub fn close(self) -> Result<Option<Diagnostic>, Diagnostic> {
        let (path, _folder) = (&self.path, files::lock(&self.path)?);
        if Handle::from_path(path).ok() != self.file.try_clone().and_then(Handle::from_file).ok() {
            let cause = "was replaced or deleted during the run, so it may lack this run's answers";
            return Ok(Some(Diagnostic::warning(cause).in_file(path.display())));
        }
        if !self.appender.index.untidy {
            return self.file.sync_all().map(|()| None).map_err(|error| unusable(path, &error));
        }
        drop((self.file, self.reader));
        // The offsets are not trusted here: someone may have edited the file in place.
        let mut index = Index::default();
        SavedRows::open(path)?.zip(0..).for_each(|(row, number)| index.note(&row, number));
        let last: HashSet<u64> = index.places.into_values().collect();
        let rows = SavedRows::open(path)?.zip(0..).filter(|(_, number)| last.contains(number));
        rewrite(path, rows.map(|(row, _)| row)).map(|_| None)
    }
}

fn split(mut entry: Entry) -> Vec<Row> {
    if entry.answers.len() <= PART_BYTES {
        return vec![Row { entry, part: String::new() }];
    }
    let whole = std::mem::take(&mut entry.answers);
    let (mut rest, mut pieces) = (whole.as_str(), Vec::new());
    while !rest.is_empty() {
        let (piece, after) = rest.split_at(rest.floor_char_boundary(PART_BYTES));
        pieces.push(piece);
        rest = after;
    }
    let (count, digest) = (pieces.len(), Digest::of(&whole));
    let row = |(piece, number): (&str, usize)| Row {
        entry: Entry { answers: piece.to_owned(), ..entry.clone() },
        part: format!("{number} of {count} {digest}"),
    };
    pieces.into_iter().zip(1..).map(row).collect()
}

fn read_row(reader: &mut csv::Reader<File>, offset: u64) -> Option<Row> {
    let mut record = csv::StringRecord::new();
    reader.seek(csv::Position::new().set_byte(offset).clone()).ok()?;
    reader.read_record(&mut record).ok()?;
    Row::parse(std::array::from_fn(|at| {
        spreadsheet::text(record.get(at).unwrap_or_default()).into()
    }))
}

/// `rows` is dropped before the file is replaced, since not every Windows replaces an open file.
fn rewrite(path: &Path, rows: impl Iterator<Item = Row>) -> Result<Appender, Diagnostic> {
    let mut written = None;
    files::write_with(path, |out| {
        let appender = written.insert(Appender::start(out)?);
        rows.into_iter().try_for_each(|row| appender.append(&row, out))
    })?;
    Ok(written.expect("the file was written"))
}

fn lock(path: &Path) -> Result<File, Diagnostic> {
    let file = platform::lockable(path).map_err(|error| unusable(path, &error))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Diagnostic::error("is in use by another run")
            .in_file(path.display())
            .hint("give each run or shard a cache of its own")),
        // Some network file systems have no locks. Two runs can then lose rows, and no more.
        _ => Ok(file),
    }
}

fn unusable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot be used as a cache: {error}")).in_file(path.display())
}

fn not_a_cache(path: &Path, cause: &str) -> Diagnostic {
    Diagnostic::error(format!("is not a cache: {cause}"))
        .in_file(path.display())
        .hint("it was left as it is; name another file, or delete this one to start afresh")
}

/// The sound rows of a file as it was last saved, by whatever program.
struct SavedRows {
    saved: CsvFile,
    columns: [usize; 8],
    warnings: Vec<Diagnostic>,
    first_damaged: Option<Diagnostic>,
    damaged: usize,
}

impl SavedRows {
    fn open(path: &Path) -> Result<Self, Diagnostic> {
        let foreign = |error: Diagnostic| not_a_cache(path, &format!("it {}", error.cause));
        let saved = CsvFile::open(path).map_err(foreign)?;
        let mut columns = [0; 8];
        for (column, name) in columns.iter_mut().zip(COLUMNS) {
            *column = saved.column(name).map_err(foreign)?;
        }
        let added = saved.header().filter(|name| !name.is_empty() && !COLUMNS.contains(&&**name));
        let warnings = Vec::from_iter(added.map(|name| {
            Diagnostic::warning(format!("the column `{name}` is not the cache's, and is dropped"))
                .in_file(path.display())
        }));
        Ok(Self { saved, columns, warnings, first_damaged: None, damaged: 0 })
    }

    fn warnings(mut self) -> Vec<Diagnostic> {
        self.warnings.extend(self.first_damaged.map(|first| {
            let cause = match self.damaged - 1 {
                0 => "this row is damaged or edited, so its case will run again".to_owned(),
                more => format!(
                    "this row and {more} more are damaged or edited, so their cases will run again"
                ),
            };
            Diagnostic { file: first.file, line: first.line, ..Diagnostic::warning(cause) }
        }));
        self.warnings
    }
}

impl Iterator for SavedRows {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        loop {
            let place = match self.saved.advance() {
                Ok(false) => return None,
                Ok(true) => match Row::parse(self.columns.map(|at| self.saved.get(at).into())) {
                    Some(row) => return Some(row),
                    None => self.saved.error(""),
                },
                Err(error) => error,
            };
            self.damaged += 1;
            self.first_damaged.get_or_insert(place);
        }
    }
}

//! `report.json`, read back. It holds one result at a time, however the file is laid out.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, de};
use serde_json::value::RawValue;

use super::{AnswerRecord, Omitted};
use crate::files::{self, BYTE_ORDER_MARK};
use crate::json::Json;
use crate::model::{
    CaseStatus, Diagnostic, Digest, Fault, Fetched, Fingerprint, Identity, Name, Selection, Shard,
};

const SCHEMA: &str = "\"orchestrator-report-v1\"";

/// A report whose syntax and header are sound.
#[derive(Debug)]
pub struct Report {
    pub path: PathBuf,
    pub header: Header,
    /// The offset just after the key `results`.
    results_at: u64,
}

/// All of a report but its results.
#[derive(Debug, Deserialize)]
pub struct Header {
    pub generated_at: String,
    pub suite: String,
    pub commit: Option<String>,
    pub corpus_digest: Digest,
    pub selection: Selection,
    pub shard: Option<Shard>,
    pub complete: bool,
    pub faults: Vec<Fault>,
    #[serde(default)]
    pub stale: Vec<IgnoredAny>,
    #[serde(default)]
    pub errors: Vec<String>,
    #[serde(default)]
    pub warnings: Vec<String>,
    pub total: usize,
    pub implementations: Vec<StoredIdentity>,
    #[serde(default)]
    pub causes: Vec<StoredCause>,
    #[serde(default)]
    pub fetched: Vec<Fetched>,
}

#[derive(Debug, Deserialize)]
pub struct StoredCause {
    pub id: String,
    pub summary: String,
}

#[derive(Debug, Deserialize)]
pub struct StoredIdentity {
    pub id: Name,
    pub name: String,
    pub version: String,
    pub language: String,
    pub tier: Option<String>,
    pub meta: Option<Box<RawValue>>,
    pub methods: Option<Vec<String>>,
    #[serde(default)]
    pub fingerprint: Digest,
    pub portable_fingerprint: Option<Digest>,
    pub recorded: Option<String>,
}

impl StoredIdentity {
    /// What the report knows, but for the `methods`, which would answer for cases that it lacks.
    /// Its part in a run is for that run's config to say.
    pub fn restore(&self) -> Identity {
        Identity {
            id: self.id.clone(),
            name: self.name.clone(),
            version: self.version.clone(),
            language: self.language.clone(),
            tier: self.tier.clone(),
            meta: self.meta.as_ref().and_then(|meta| Json::parse(meta.get()).ok()),
            recorded: self.recorded.clone(),
            fingerprint: Fingerprint {
                named: self.fingerprint,
                portable: self.portable_fingerprint,
                whole: None,
            },
            ..Identity::default()
        }
    }
}

#[derive(Debug, Deserialize)]
pub struct StoredResult {
    pub id: String,
    #[serde(default)]
    vector_id: String,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub causes: Vec<String>,
    pub case_digest: Digest,
    pub status: CaseStatus,
    pub implementations: BTreeMap<Name, AnswerRecord<'static>>,
}

impl StoredResult {
    /// Gives each answer that repeats another's output that output.
    fn fill_repeats(mut self) -> Self {
        let (mut holders, mut repeats) = (Vec::new(), Vec::new());
        for record in self.implementations.values_mut() {
            let records = match record.answers {
                Some(ref mut steps) => steps.as_mut_slice(),
                None => std::slice::from_mut(record),
            };
            for record in records {
                match record.omitted {
                    Some(Omitted::Repeated) => repeats.push(record),
                    _ => holders.extend(record.output.as_ref().map(|text| (record.digest, text))),
                }
            }
        }
        for repeat in repeats {
            let holder = holders.iter().find(|(digest, _)| *digest == repeat.digest);
            repeat.output = holder.map(|(_, text)| (*text).clone());
        }
        self
    }

    pub fn group(&self) -> &str {
        self.id
            .strip_suffix(&self.vector_id)
            .and_then(|it| it.strip_suffix('/'))
            .unwrap_or(&self.id)
    }
}

impl Report {
    /// A folder stands for its `report.json`.
    pub fn file(path: &Path) -> PathBuf {
        if path.is_dir() { path.join("report.json") } else { path.to_owned() }
    }

    /// Reads the file once from end to end, so one that is cut short is refused here.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let path = &Self::file(path);
        let shown = path.display().to_string();
        let problem = |cause: String| Diagnostic::error(cause).in_file(&shown);
        let unreadable = |error: io::Error| problem(format!("cannot be read: {error}"));
        let foreign = |cause: &str| {
            problem(format!("is not a report: {cause}"))
                .hint("name a report.json, which --report writes")
        };
        let mut inner = BufReader::with_capacity(1 << 16, File::open(path).map_err(unreadable)?);
        if inner.fill_buf().map_err(unreadable)?.starts_with(BYTE_ORDER_MARK.as_bytes()) {
            inner.consume(BYTE_ORDER_MARK.len());
        }
        let offset = Cell::new(inner.stream_position().map_err(unreadable)?);
        let mut parser = serde_json::Deserializer::from_reader(Counted { inner, offset: &offset });
        let (members, results_at) = parser
            .deserialize_map(Outline { offset: &offset })
            .and_then(|outline| parser.end().map(|()| outline))
            .map_err(|error| files::json_problem(&error, &shown))?;
        if members.get("schema").map(|schema| schema.get()) != Some(SCHEMA) {
            return Err(foreign(&format!("its `schema` is not {SCHEMA}")));
        }
        let results_at = results_at.ok_or_else(|| foreign("it has no `results`"))?;
        let header = serde_json::to_string(&members)
            .and_then(|text| serde_json::from_str(&text))
            .map_err(|error| foreign(&files::json_problem(&error, &shown).cause))?;
        Ok(Self { path: path.to_owned(), header, results_at })
    }

    /// The results in the file's order. The first error is also the last item.
    pub fn results(&self) -> Result<Results, Diagnostic> {
        let shown = self.path.display().to_string();
        let file = File::open(&self.path)
            .and_then(|mut file| file.seek(SeekFrom::Start(self.results_at)).map(|_| file))
            .map_err(|error| {
                Diagnostic::error(format!("cannot be read: {error}")).in_file(&shown)
            })?;
        Ok(Results { reader: Some(BufReader::new(file)), shown, read: 0, total: self.header.total })
    }
}

pub struct Results {
    /// Gone after the last item.
    reader: Option<BufReader<File>>,
    shown: String,
    read: usize,
    total: usize,
}

impl Results {
    fn read_next(&mut self, reader: &mut BufReader<File>) -> Result<Option<StoredResult>, String> {
        // The syntax is already checked, so what lies between results can be passed over.
        let next = skip_while(reader, |byte| byte.is_ascii_whitespace() || b":[,".contains(&byte));
        if next.map_err(|error| format!("cannot be read: {error}"))? == Some(b']') {
            return match self.read == self.total {
                true => Ok(None),
                false => Err(format!("its `total` is {}, but it lists {}", self.total, self.read)),
            };
        }
        self.read += 1;
        let result = StoredResult::deserialize(&mut serde_json::Deserializer::from_reader(reader));
        result.map(|result| Some(result.fill_repeats())).map_err(|error| {
            format!("result {}: {}", self.read, files::json_problem(&error, "").cause)
        })
    }
}

impl Iterator for Results {
    type Item = Result<StoredResult, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut reader = self.reader.take()?;
        let result = self.read_next(&mut reader).transpose()?;
        self.reader = result.is_ok().then_some(reader);
        Some(result.map_err(|cause| Diagnostic::error(cause).in_file(&self.shown)))
    }
}

/// Returns the first byte that is not skipped, and leaves it unread.
fn skip_while(reader: &mut impl BufRead, skip: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
    loop {
        match reader.fill_buf()?.first().copied() {
            Some(byte) if skip(byte) => reader.consume(1),
            next => return Ok(next),
        }
    }
}

/// Tells how far the parser has come. It reads no byte past the end of a key.
struct Counted<'a> {
    inner: BufReader<File>,
    offset: &'a Cell<u64>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.offset.set(self.offset.get() + read as u64);
        Ok(read)
    }
}

/// Keeps every member but `results`, of which it notes the place.
struct Outline<'a> {
    offset: &'a Cell<u64>,
}

impl<'de> Visitor<'de> for Outline<'_> {
    type Value = (BTreeMap<String, Box<RawValue>>, Option<u64>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a report, which is a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut members, mut results_at) = (BTreeMap::new(), None);
        while let Some(key) = map.next_key::<String>()? {
            if key != "results" {
                members.insert(key, map.next_value()?);
            } else if results_at.replace(self.offset.get()).is_some() {
                return Err(de::Error::duplicate_field("results"));
            } else {
                map.next_value::<Vec<IgnoredAny>>()?;
            }
        }
        Ok((members, results_at))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn sample() -> Value {
        let digest = Digest::of("");
        let result = |id| {
            json!({"id": id, "case_digest": digest, "status": "passed",
                   "implementations": {"go": {"status": "passed", "kind": "output"}}})
        };
        json!({"schema": "orchestrator-report-v1", "generated_at": "", "suite": "results",
               "corpus_digest": digest, "selection": {}, "complete": true, "faults": [], "total": 2,
               "implementations": [], "results": [result("a/]"), result("a/{")]})
    }

    fn ids(text: &str) -> Result<Vec<String>, Diagnostic> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Report::open(file.path())?.results()?.map(|result| Ok(result?.id)).collect()
    }

    #[test]
    fn layout_and_key_order_do_not_matter() {
        let windows = format!("\u{FEFF}{:#}\n", sample()).replace('\n', "\r\n");
        for text in [sample().to_string(), windows] {
            assert_eq!(ids(&text).unwrap(), ["a/]", "a/{"]);
        }
    }

    #[test]
    fn a_report_that_is_cut_short_foreign_or_lacks_a_result_is_refused() {
        let text = sample().to_string();
        let cause = |text: &str| ids(text).unwrap_err().cause;
        assert!(cause(&text[..text.len() - 1]).contains("EOF"));
        assert!(cause(&text.replace("report-v1", "report-v2")).contains("is not a report"));
        assert!(cause(&text.replace("\"total\":2", "\"total\":3")).contains("it lists 2"));
        assert!(cause(&text.replace("output", "guess")).starts_with("result 1: unknown variant"));
    }
}

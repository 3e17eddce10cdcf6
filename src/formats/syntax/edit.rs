//! The fewest changes to a file's text after which one of its values reads as another.
//!
//! YAML and TOML have more layouts than this knows. So the caller reads the result back, and writes
//! it only if it holds what was wanted.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::document::{Document, Form, Spot};
use super::{csv, spell};
use crate::config::json_cases::{Csv, Syntax};
use crate::formats::in_place::{Splice, Style, gap_before};
use crate::json::{Kind, Node};

pub struct Editor<'a> {
    pub document: &'a Document,
    /// What the document was read from.
    pub text: &'a str,
    pub syntax: Syntax,
    pub csv: &'a Csv,
    /// Whether a new value's blanks count, so that it must be written just as it came.
    pub verbatim: bool,
}

/// A member of an object, or with no key any other value.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: Option<Node<'a>>,
    pub value: Node<'a>,
}

/// The error says why it cannot be done.
type Edits = Result<Vec<Splice>, String>;

const SHARED: &str = "a YAML anchor shares its place with other values";

fn entries(node: Node<'_>) -> Vec<(Cow<'_, str>, Entry<'_>)> {
    let items = node.items().enumerate();
    let items = items.map(|(index, value)| (index.to_string().into(), Entry { key: None, value }));
    let members =
        node.members().map(|(key, value)| (key.to_plain(), Entry { key: Some(key), value }));
    items.chain(members).collect()
}

impl Editor<'_> {
    /// Only what lies at one of the `places`, which start at `old`, may be laid out anew.
    pub fn change(&self, old: Entry<'_>, new: Node<'_>, places: &[&[String]]) -> Edits {
        if old.value.text() == new.text() {
            return Ok(Vec::new());
        }
        let is_free = places.iter().any(|place| place.is_empty());
        if is_free && self.verbatim {
            return self.replace(old, new);
        }
        match new.kind() {
            kind if kind != old.value.kind() => self.replace(old, new),
            Kind::Array | Kind::Object => match self.change_within(old.value, new, places) {
                Some(edits) if edits.is_ok() || !is_free => edits,
                _ => self.replace(old, new),
            },
            _ if old.value.to_value() == new.to_value() => Ok(Vec::new()),
            _ => self.replace(old, new),
        }
    }

    /// Entry by entry; `None` if not one of the old entries stays.
    fn change_within(&self, old: Node<'_>, new: Node<'_>, places: &[&[String]]) -> Option<Edits> {
        let (olds, news) = (entries(old), entries(new));
        let mut unpaired: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for (index, (name, _)) in news.iter().enumerate() {
            unpaired.entry(name).or_default().push_back(index);
        }
        let pairs =
            Vec::from_iter(olds.iter().map(|(name, _)| unpaired.get_mut(&**name)?.pop_front()));
        pairs.iter().flatten().next()?;
        let mut added = Vec::from_iter(unpaired.into_values().flatten());
        added.sort_unstable();
        let added = Vec::from_iter(added.into_iter().map(|index| news[index].1));

        let changes = olds.iter().zip(&pairs).filter_map(|((name, entry), pair)| {
            let inner = places.iter().filter_map(|place| match place.split_first() {
                Some((first, rest)) => (first == name).then_some(rest),
                None => Some(*place),
            });
            Some(self.change(*entry, news[(*pair)?].1.value, &Vec::from_iter(inner)))
        });
        let stays = olds.iter().zip(&pairs).map(|((_, entry), pair)| (*entry, pair.is_some()));
        let all = changes.chain([self.reshape(old, &Vec::from_iter(stays), &added)]);
        Some(all.collect::<Result<Vec<_>, _>>().map(|edits| edits.concat()))
    }

    fn replace(&self, old: Entry<'_>, new: Node<'_>) -> Edits {
        let Spot { span, form } = self.spot(old.value)?;
        let spelled = self.spell(new, old)?;
        Ok(vec![match (form, old.key) {
            (Form::Shared, _) => return Err(SHARED.into()),
            (Form::Table, _) => return Err("it would take the place of a whole table".into()),
            // A block may start on a later line, and no further in than its key.
            (Form::Block, Some(key)) => {
                (self.spot(key)?.span.end..span.end, format!(": {spelled}"))
            }
            _ if span.is_empty() && self.syntax == Syntax::Yaml => (span, format!(" {spelled}")),
            _ => (span, spelled),
        }])
    }

    /// Removes the entries of `parent` that do not stay, and puts the `added` after the others.
    fn reshape(&self, parent: Node<'_>, olds: &[(Entry<'_>, bool)], added: &[Entry<'_>]) -> Edits {
        if added.is_empty() && olds.iter().all(|(_, stays)| *stays) {
            return Ok(Vec::new());
        }
        let form = self.spot(parent)?.form;
        match self.syntax {
            Syntax::Csv => return Err("its row has no cell for that".into()),
            Syntax::Text => return Err("only the groups that it matched can change".into()),
            _ => {}
        }
        let mut own = Vec::new();
        for &(entry, stays) in olds {
            match self.extent(entry, form) {
                Ok(extent) => own.push((entry, extent, stays)),
                Err(cause) if !stays => return Err(cause),
                Err(_) => {}
            }
        }
        let kept = || own.iter().enumerate().filter(|(_, (_, _, stays))| *stays);
        let (Some((first, _)), Some((index, (last, extent, _)))) =
            (kept().next(), kept().next_back())
        else {
            return Err("it has no line of its own to write beside".into());
        };
        let mut edits = Vec::new();
        for entry in added {
            edits.push(self.add(*entry, *last, extent.clone(), form, index == 0)?);
        }
        // The first entry may share its line with a bracket or a dash.
        let shares_a_line = |at| form == Form::Block && !self.lead(at).trim_ascii().is_empty();
        let slides = first > 0 && (form == Form::Inline || shares_a_line(own[0].1.start));
        edits.extend(slides.then(|| (own[0].1.start..own[first].1.start, String::new())));
        for (index, (_, extent, stays)) in
            own.iter().enumerate().skip(if slides { first } else { 0 })
        {
            let span = match form {
                _ if *stays => continue,
                Form::Inline => own[index - 1].1.end..extent.end,
                _ => self.whole_lines(extent),
            };
            edits.push((span, String::new()));
        }
        Ok(edits)
    }

    /// Writes `new` after the entry `last`, which lies at `extent` in a parent of that `form`.
    fn add(
        &self,
        new: Entry<'_>,
        last: Entry<'_>,
        extent: Range<usize>,
        form: Form,
        is_first: bool,
    ) -> Result<Splice, String> {
        let label = match (new.key, self.syntax) {
            (Some(key), Syntax::Json | Syntax::Ndjson) => [key.text(), self.colon(last)].concat(),
            (Some(key), syntax) => spell::key(key, syntax)? + spell::colon(syntax),
            (None, _) => (if form == Form::Block { "- " } else { "" }).to_owned(),
        };
        let value = self.spell(new.value, last)?;
        if form == Form::Inline {
            let gap = match gap_before(self.text, extent.start) {
                "" if is_first && label.ends_with(' ') => " ",
                gap => gap,
            };
            return Ok((extent.end..extent.end, format!(",{gap}{label}{value}")));
        }
        // In TOML, what comes before a key may be the first parts of a dotted one.
        let lead = match self.lead(extent.start) {
            lead if form == Form::Block => " ".repeat(lead.chars().count()),
            lead => lead.to_owned(),
        };
        let (end, newline) = (self.line_end(extent.end), self.newline());
        Ok((end..end, format!("{newline}{lead}{label}{value}")))
    }

    /// `value`, in the manner of the entry that it replaces or follows.
    fn spell(&self, value: Node<'_>, like: Entry<'_>) -> Result<String, String> {
        match self.syntax {
            Syntax::Json | Syntax::Ndjson if self.verbatim => Ok(value.text().to_owned()),
            Syntax::Json | Syntax::Ndjson => {
                let start = self.extent(like, Form::Inline)?.start;
                let gap = gap_before(self.text, start);
                let inside = &like.value.text()[1..];
                let inner = gap_before(inside, inside.len() - inside.trim_ascii_start().len());
                let indent = (gap.contains('\n') && inner.contains('\n'))
                    .then(|| inner.strip_prefix(gap).unwrap_or("  "));
                Ok(Style { gap, colon: self.colon(like), indent }.lay_out(value, gap))
            }
            Syntax::Yaml | Syntax::Toml => spell::value(value, self.syntax),
            Syntax::Csv => Ok(csv::cell(&spell::text(value)?, self.csv)),
            Syntax::Text => Ok(spell::text(value)?.replace('\n', self.newline())),
        }
    }

    fn newline(&self) -> &'static str {
        let is_crlf = self.text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        if is_crlf { "\r\n" } else { "\n" }
    }

    /// What lies between a key and its value in JSON.
    fn colon(&self, entry: Entry<'_>) -> &str {
        let Some(key) = entry.key else { return ": " };
        let between = self.document.span(key).end..self.document.span(entry.value).start;
        &self.document.json.source()[between]
    }

    fn spot(&self, node: Node<'_>) -> Result<Spot, String> {
        self.document.spot(node).ok_or_else(|| SHARED.into())
    }

    /// From an entry's key or dash to the end of its value, in a parent of that `form`.
    fn extent(&self, entry: Entry<'_>, form: Form) -> Result<Range<usize>, String> {
        let value = self.spot(entry.value)?;
        let start = match entry.key.map(|key| self.spot(key)).transpose()? {
            _ if value.form == Form::Table => return Err("it would remove a whole table".into()),
            Some(Spot { form: Form::Shared, .. }) => return Err(SHARED.into()),
            Some(key) => key.span.start,
            None if form == Form::Block => self.text[..value.span.start].rfind('-').unwrap_or(0),
            None => value.span.start,
        };
        Ok(start..value.span.end)
    }

    /// What comes before `at` on its line.
    fn lead(&self, at: usize) -> &str {
        self.text[..at].rsplit('\n').next().unwrap_or_default()
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    /// The lines that `extent` touches, with the line end before them.
    fn whole_lines(&self, extent: &Range<usize>) -> Range<usize> {
        let before = &self.text[..extent.start - self.lead(extent.start).len()];
        let before = before.strip_suffix("\r\n").or(before.strip_suffix('\n')).unwrap_or(before);
        before.len()..self.line_end(extent.end)
    }
}

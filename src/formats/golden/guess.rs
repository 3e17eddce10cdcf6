//! Guesses `[corpus.golden]` from the names of files.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use super::layout::split;
use crate::formats::survey::{
    Guess, Likeness, Survey, common_folder, has_word, quoted, quoted_list,
};

const INPUT: &[&str] = &["in", "input", "inputs", "source", "src"];
const SURELY_EXPECTED: &[&str] = &["expected", "expect", "golden", "want"];
const OUTPUT: &[&str] =
    &["expected", "expect", "golden", "want", "out", "output", "outputs", "result", "stdout"];
const REJECTED: &[&str] =
    &["invalid", "bad", "fail", "failing", "error", "errors", "reject", "negative"];
/// An input with more files named after it than this is one of a numbered series.
const MAX_BESIDE: usize = 16;

type Folders<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// Files that may be the inputs, and what lies beside them.
#[derive(Default)]
struct Candidate {
    /// What their names match.
    glob: String,
    inputs: Vec<String>,
    /// By the template that leads there from an input.
    beside: BTreeMap<String, Vec<String>>,
    /// The inputs that have anything beside them.
    paired: BTreeSet<String>,
}

impl Candidate {
    fn add<'a>(
        &mut self,
        folder: &str,
        name: &str,
        beside: impl Iterator<Item = (String, &'a str)>,
    ) {
        let path =
            |name: &str| if folder.is_empty() { name.into() } else { format!("{folder}/{name}") };
        let beside = beside.take(MAX_BESIDE).filter(|(template, _)| {
            !template.replace("{name}", "").replace("{stem}", "").contains(['{', '}', '*'])
        });
        let found = beside
            .map(|(template, other)| self.beside.entry(template).or_default().push(path(other)));
        if found.count() > 0 {
            self.paired.insert(path(name));
        }
        self.inputs.push(path(name));
    }
}

/// A folder of inputs, and beside it a folder of files that are named after them.
fn by_twin_folder(folders: &Folders) -> Option<Candidate> {
    let named = |among| folders.iter().filter(move |(folder, _)| has_word(split(folder).1, among));
    let (folder, names) = named(INPUT).max_by_key(|(_, names)| names.len())?;
    let (twin, goldens) = named(OUTPUT)
        .filter(|(other, _)| other != &folder && split(other).0 == split(folder).0)
        .max_by_key(|(_, names)| names.len())?;
    let glob = format!("{}/*", globset::escape(split(folder).1));
    let mut candidate = Candidate { glob, ..Candidate::default() };
    for name in names {
        let stem = name.rsplit_once('.').map_or(*name, |(stem, _)| stem);
        let golden = goldens.get(name).copied().or_else(|| named_after(stem, goldens).next());
        let input = format!("{folder}/{name}");
        if let Some(golden) = golden.filter(|it| !format!("{twin}{it}").contains(['{', '}', '*'])) {
            let file = match golden.strip_prefix(name) {
                Some(rest) => format!("{{name}}{rest}"),
                None => format!("{{stem}}{}", &golden[stem.len()..]),
            };
            let template = format!("../{}/{file}", split(twin).1);
            candidate.beside.entry(template).or_default().push(format!("{twin}/{golden}"));
            candidate.paired.insert(input.clone());
        }
        candidate.inputs.push(input);
    }
    let files: usize = folders.values().map(BTreeSet::len).sum();
    (candidate.paired.len() * 4 >= files).then_some(candidate)
}

/// Those of `names` that start with `stem` and a dot.
fn named_after<'a>(stem: &str, names: &BTreeSet<&'a str>) -> impl Iterator<Item = &'a str> {
    let start = format!("{stem}.");
    let later = names.range::<str, _>((Bound::Included(&*start), Bound::Unbounded));
    later.copied().take_while(move |other| other.starts_with(&start))
}

/// A folder for each case, in which the files always have the same names.
fn by_folder(folders: &Folders) -> Option<Candidate> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    folders.values().flatten().for_each(|name| *counts.entry(name).or_default() += 1);
    let repeated: usize = counts.values().filter(|count| **count > 1).sum();
    if repeated * 4 < counts.values().sum::<usize>() * 3 {
        return None;
    }
    let (input, _) = counts.iter().max_by_key(|(name, count)| {
        (**count > 1, has_word(name, INPUT), !has_word(name, OUTPUT), **count)
    })?;
    let mut candidate = Candidate { glob: globset::escape(input), ..Candidate::default() };
    for (folder, names) in folders.iter().filter(|(_, names)| names.contains(input)) {
        let others = names.iter().filter(|name| *name != input);
        candidate.add(folder, input, others.map(|name| (name.to_string(), *name)));
    }
    Some(candidate)
}

/// Inputs with one extension, and files that are named after them.
fn by_extension(folders: &Folders) -> Option<Candidate> {
    let mut candidates: BTreeMap<&str, Candidate> = BTreeMap::new();
    for (folder, names) in folders {
        for name in names {
            let Some((stem, extension)) = name.rsplit_once('.') else { continue };
            let beside =
                named_after(stem, names).filter(|other| other != name).filter_map(|other| {
                    let template =
                        match other.strip_prefix(name).filter(|rest| rest.starts_with('.')) {
                            Some(rest) => format!("{{name}}{rest}"),
                            None => format!("{{stem}}{}", &other[stem.len()..]),
                        };
                    let is_input =
                        other.ends_with(&name[stem.len()..]) && !has_word(&template, OUTPUT);
                    (!is_input).then_some((template, other))
                });
            // `a.txt.out` is named after `a.txt`, and not the other way round.
            if !names.contains(stem) {
                candidates.entry(extension).or_default().add(folder, name, beside);
            }
        }
    }
    let (extension, candidate) = candidates.into_iter().max_by_key(|(extension, it)| {
        let is_paired = !it.paired.is_empty() && !has_word(extension, OUTPUT);
        (
            is_paired,
            it.paired.len(),
            has_word(extension, INPUT),
            it.inputs.len(),
            *extension != "json",
        )
    })?;
    Some(Candidate { glob: format!("*.{}", globset::escape(extension)), ..candidate })
}

pub fn guess(survey: &Survey) -> Option<Guess> {
    let mut folders = Folders::new();
    for (folder, name) in
        survey.files.iter().filter(|_| !survey.is_one_file).map(|file| split(file))
    {
        folders.entry(folder).or_default().insert(name);
    }
    let Candidate { glob, inputs, mut beside, paired } = by_twin_folder(&folders)
        .or_else(|| by_folder(&folders))
        .or_else(|| by_extension(&folders))?;
    let inputs = Vec::from_iter(inputs.iter().map(String::as_str));
    // A few coincidences of names make no layout.
    beside.retain(|_, files| files.len() * 10 >= paired.len());
    let likeness = if beside.is_empty() { Likeness::Files } else { Likeness::CasesAndAnswers };
    let known =
        BTreeSet::from_iter(beside.values().flatten().map(String::as_str).chain(inputs.clone()));
    let below = common_folder(&Vec::from_iter(known.iter().copied()));
    let mut guess = Guess::new(likeness, known.len(), below);
    guess.line(&format!("method = {}  # what the adapters are asked", quoted(&survey.name())));
    guess.comment("evidence = \"absolute\"  # if no implementation under test made the goldens");
    guess.line("\n[corpus.golden]");
    let unread = survey
        .files
        .iter()
        .filter(|file| file.starts_with(below) && !known.contains(file.as_str()));
    if let Some(last) = unread.clone().next_back() {
        let (number, example) = (unread.count(), &last[below.len()..]);
        guess.check(&format!("files that are not read: {number}, such as {example}"));
    }
    guess.line(&format!("inputs = {}", quoted_list([format!("**/{glob}")])));
    if inputs.iter().any(|file| survey.is_binary(file)) {
        guess.line("input_as = \"bytes\"  # some inputs are not UTF-8");
    }
    let rejected = reject_paths(&inputs, &paired, below);
    if !rejected.is_empty() {
        guess.check("by their names, the inputs in `reject_paths` must be rejected");
        guess.line(&format!("reject_paths = {}", quoted_list(rejected)));
    }
    let is_marker = |(template, files): &(&String, &Vec<String>)| {
        let last = template.rsplit('.').next().unwrap_or_default();
        REJECTED.contains(&last) && files.len() < inputs.len()
    };
    let marker = beside.iter().find(is_marker).map(|(template, _)| template);
    if let Some(marker) = marker {
        guess.check(&format!("an input with `{marker}` beside it must be rejected"));
        guess.line(&format!("reject_marker = {}", quoted(marker)));
    }
    let goldens = beside.iter().filter(|(template, _)| Some(*template) != marker);
    let goldens = Vec::from_iter(goldens.map(|(template, files)| (template.as_str(), files.len())));
    expected(&goldens, inputs.len(), &mut guess);
    Some(guess)
}

/// Globs for folders such as `invalid`, and for names such as `x_fail.txt` if none has a golden.
fn reject_paths(inputs: &[&str], paired: &BTreeSet<String>, below: &str) -> BTreeSet<String> {
    let (mut globs, mut refuted) = (BTreeSet::new(), BTreeSet::new());
    for input in inputs {
        match rejected_folder(&input[below.len()..]) {
            Some(folder) => globs.extend([format!("{}/**", globset::escape(folder))]),
            None if paired.contains(*input) => refuted.extend(rejected_name(split(input).1)),
            None => globs.extend(rejected_name(split(input).1)),
        }
    }
    &globs - &refuted
}

fn rejected_name(name: &str) -> Option<String> {
    let (stem, _) = name.split_once('.')?;
    let (first, last) = (stem.find(['_', '-'])?, stem.rfind(['_', '-'])?);
    match (REJECTED.contains(&&stem[..first]), REJECTED.contains(&&stem[last + 1..])) {
        (true, _) => Some(format!("**/{}*", &stem[..=first])),
        (_, true) => Some(format!("**/*{}.*", &stem[last..])),
        _ => None,
    }
}

fn rejected_folder(file: &str) -> Option<&str> {
    let mut folders = file.match_indices('/').map(|(slash, _)| &file[..slash]);
    folders.find(|folder| REJECTED.contains(&split(folder).1))
}

/// `goldens` are templates, each with the number of inputs that have such a file.
fn expected(goldens: &[(&str, usize)], inputs: usize, guess: &mut Guess) {
    let is_chosen = |template: &str| goldens.len() == 1 || has_word(template, SURELY_EXPECTED);
    let chosen = goldens.iter().filter(|(template, _)| is_chosen(template)).count();
    let meanwhile = "Until then, answers are only compared with each other";
    match (chosen, goldens.len()) {
        (_, 0) => {
            guess.fill_in(&format!("`expected`: no file is named after an input. {meanwhile}"));
            return guess.comment("expected = [{ file = \"{stem}.expected\" }]");
        }
        (0, _) => guess.fill_in(&format!(
            "`expected`: uncomment the files that an adapter should produce. {meanwhile}"
        )),
        _ => guess.check("by their names, the files under `expected` hold the right answers"),
    }
    guess.line("expected = [");
    for (template, count) in goldens {
        let mut keys = format!("file = {}", quoted(template));
        if chosen != 1 || !is_chosen(template) {
            let field = template.replace("{name}", "").replace("{stem}", "");
            keys += &format!(
                ", field = {}",
                quoted(&field.trim_matches(['.', '/']).replace(['.', '/'], "_"))
            );
        }
        keys += match template.rsplit('.').next() {
            Some("json") => ", as = \"json\"",
            Some("ndjson" | "jsonl") => ", as = \"ndjson\"",
            _ => "",
        };
        let off = if is_chosen(template) { "" } else { "# " };
        guess.line(&format!("  {off}{{ {keys} }},  # beside {count} of {inputs} inputs"));
    }
    guess.line("]");
}

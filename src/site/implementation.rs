//! The page of one implementation, for its maintainer.

use std::cmp::Reverse;

use super::archive::Archive;
use super::chart::history;
use super::html::{bar, document, provenance, section, short, text};
use super::reading::{Run, Score};
use crate::config::Suite;
use crate::model::shell_word;
use crate::report::text::count;

/// With more cases than this, a cause starts folded.
const OPEN_CASES: usize = 5;

pub fn page(archive: &Archive, run: &Run, place: usize) -> String {
    let (score, details) = (&run.scores[place], &archive.latest.1);
    let (id, shares) = (text(&score.id), score.shares);
    let head = format!(
        "<p><a href=\"../index.html\">All implementations</a></p>\n\
         <h1>{id} <span class=\"quiet\">{} {}</span></h1>\n{}",
        text(&score.name),
        text(&score.version),
        provenance(run),
    );
    let summary = format!(
        "{}<p>{}</p>\n<p><img src=\"../badges/{id}.svg\" alt=\"badge\"> \
         <span class=\"quiet\">is <code>badges/{id}.svg</code> on this site</span></p>\n",
        bar(shares),
        shares.words(),
    );
    // Newest first.
    let past = Vec::from_iter(
        archive.runs.values().rev().filter_map(|it| Some((it, it.score(&score.id)?))),
    );
    let mut causes = Vec::from_iter(&details.failures[place]);
    causes.sort_by_key(|(_, cases)| Reverse(cases.len()));
    let causes = causes.into_iter().map(|(what, cases)| {
        let row = |case: &usize| {
            let id = text(&archive.cases.ids[*case]);
            format!("<tr><td><code>{id}</code></td><td>{}</td></tr>\n", since(&past, *case))
        };
        let example = cases.first().map(|case| command(run, &archive.cases.ids[*case]));
        format!(
            "<details{}><summary><b>{}</b> {}</summary>\n<pre>{}</pre>\n\
             <table><tr><th>case</th><th>wrong since</th></tr>\n{}</table></details>\n",
            if cases.len() <= OPEN_CASES { " open" } else { "" },
            count(cases.len(), "case"),
            text(what),
            text(&example.unwrap_or_default()),
            String::from_iter(cases.iter().map(row)),
        )
    });
    let lacking = details.unsupported[place].iter();
    let lacking = lacking
        .map(|(group, cases)| format!("<p>{}: {}</p>\n", text(group), count(*cases, "case")));
    let parts = [
        ("What is wrong, by cause", String::from_iter(causes)),
        ("Unsupported", lacking.collect()),
    ];
    let parts =
        parts.iter().filter(|(_, body)| !body.is_empty()).map(|(title, body)| section(title, body));
    let body = [
        head,
        section(&format!("{} conforming", shares.percent()), &summary),
        parts.collect(),
        history(archive, &[score.id.as_str()]),
    ];
    document(&format!("Conformance of {id}"), &body.concat())
}

/// The first of the unbroken row of runs, up to the latest, in which the case was wrong.
fn since(past: &[(&Run, &Score)], case: usize) -> String {
    let wrong = past.iter().take_while(|(_, score)| score.got_wrong(case)).count();
    match wrong.checked_sub(1).filter(|_| wrong < past.len()).map(|at| past[at]) {
        None => "its first run".to_owned(),
        Some((run, score)) => {
            let commit = run.commit.iter().map(|commit| format!(", commit {}", short(commit)));
            format!(
                "{}, version {}{}",
                text(&run.time()),
                text(&score.version),
                String::from_iter(commit)
            )
        }
    }
}

/// It asks every implementation, since the others' answers may be what makes this one's wrong.
fn command(run: &Run, case: &str) -> String {
    let suite = match run.suite.as_str() {
        Suite::DEFAULT => String::new(),
        other => format!(" --suite={}", shell_word(other)),
    };
    format!("orchestrator{suite} --inspect={}", shell_word(case))
}

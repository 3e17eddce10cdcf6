//! The site's front page.

use std::collections::BTreeMap;

use super::archive::Archive;
use super::chart::history;
use super::html::{bar, document, provenance, section, text};
use super::reading::{Run, Score};
use super::shares::{Share, Shares};

pub fn page(archive: &Archive, run: &Run) -> String {
    let (details, suite) = (&archive.latest.1, text(&run.suite));
    let key =
        Share::ALL.map(|it| format!(r#"<li><i class="{0}"></i> {0}</li>"#, it.word())).concat();
    let scores = format!(
        "<div class=\"cards\">\n{}</div>\n<ul class=\"legend\">{key}</ul>\n\
         <p class=\"quiet\">A score is the share of all cases that are answered rightly. Known \
         divergences count as wrong. Unsupported and untested cases earn nothing.</p>\n",
        String::from_iter(run.scores.iter().map(card))
    );
    let body = [
        format!("<h1>Conformance: suite {suite}</h1>\n"),
        provenance(run),
        section("Implementations", &scores),
        history(archive, &Vec::from_iter(run.scores.iter().map(|score| score.id.as_str()))),
        matrix("group", run, &details.groups),
        matrix("tag", run, &details.tags),
    ];
    document(&format!("Conformance: suite {suite}"), &body.concat())
}

fn link(score: &Score) -> String {
    format!(r#"<a href="implementations/{0}.html">{0}</a>"#, text(&score.id))
}

fn card(score: &Score) -> String {
    format!(
        "<div><h3>{} <b>{}</b></h3><p>{} {}</p>{}<p class=\"quiet\">{}</p></div>\n",
        link(score),
        score.shares.percent(),
        text(&score.name),
        text(&score.version),
        bar(score.shares),
        score.shares.words(),
    )
}

/// The rows in which someone falls short come first.
fn matrix(kind: &str, run: &Run, rows: &BTreeMap<String, Vec<Shares>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let is_whole = |shares: &Shares| shares.get(Share::Conforming) == shares.total();
    let cell = |shares: &Shares| match is_whole(shares) {
        true => "<td class=\"whole\">✓</td>".to_owned(),
        false => {
            let (words, percent) = (shares.words(), shares.percent());
            format!("<td title=\"{words}\">{percent}{}</td>", bar(*shares))
        }
    };
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|(_, cells)| cells.iter().all(is_whole));
    let rows = rows.into_iter().map(|(name, cells)| {
        let total = cells.first().map_or(0, |shares| shares.total());
        let cells = String::from_iter(cells.iter().map(cell));
        format!(
            "<tr><th scope=\"row\">{} <span class=\"quiet\">{total}</span></th>{cells}</tr>\n",
            text(name)
        )
    });
    let names = run.scores.iter().map(|score| format!("<th scope=\"col\">{}</th>", link(score)));
    let table = format!(
        "<div class=\"scroll\" tabindex=\"0\"><table class=\"matrix\">\n\
         <tr><th scope=\"col\">{kind}, cases</th>{}</tr>\n{}</table></div>\n",
        String::from_iter(names),
        String::from_iter(rows),
    );
    section(&format!("By {kind}"), &table)
}

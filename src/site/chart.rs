//! Scores over time, as lines.

use std::fmt::Write;
use std::time::UNIX_EPOCH;

use super::archive::Archive;
use super::html::{section, text};
use super::reading::Run;

/// The style sheet has this many colours. Dashes tell the lines apart without them.
const COLOURS: usize = 6;
const DASHES: [&str; 5] = ["none", "7 3", "2 3", "12 3 2 3", "4 6"];
/// With more runs than this, dots would hide the lines.
const MAX_DOTS: usize = 40;

fn seconds(run: &Run) -> f64 {
    let time = humantime::parse_rfc3339(&run.started).unwrap_or(UNIX_EPOCH);
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

/// The history of these implementations.
pub fn history(archive: &Archive, ids: &[&str]) -> String {
    let runs = Vec::from_iter(archive.runs.values());
    let [first, .., last] = runs[..] else {
        return section(
            "History",
            "<p class=\"quiet\">The chart begins with the second run.</p>\n",
        );
    };
    let scores = |id| runs.iter().filter_map(move |run| Some((*run, run.score(id)?.shares)));
    let least =
        ids.iter().flat_map(|id| scores(id)).map(|(_, it)| it.fraction()).fold(1.0, f64::min);
    let floor =
        [0.99, 0.98, 0.95, 0.9, 0.8, 0.5].into_iter().find(|it| *it <= least).unwrap_or(0.0);
    let span = (seconds(last) - seconds(first)).max(0.001);
    let (mut lines, mut legend) = (String::new(), String::new());
    for (number, id) in ids.iter().enumerate() {
        let points = Vec::from_iter(scores(id).map(|(run, shares)| {
            let x = 1000.0 * (seconds(run) - seconds(first)) / span;
            format!("{x:.1},{:.1}", 100.0 * (1.0 - shares.fraction()) / (1.0 - floor))
        }));
        let (colour, dashes) = (number % COLOURS, DASHES[number % DASHES.len()]);
        let style = format!(r#"class="line{colour}" stroke-dasharray="{dashes}""#);
        let _ = writeln!(lines, r#"<polyline {style} points="{}"/>"#, points.join(" "));
        if points.len() <= MAX_DOTS {
            let dots = String::from_iter(points.iter().map(|point| format!("M{point}h0")));
            let _ = writeln!(lines, r#"<path class="line{colour} dots" d="{dots}"/>"#);
        }
        let ends = [scores(id).next(), scores(id).next_back()];
        let [from, to] = ends.map(|it| it.map(|(_, shares)| shares.percent()).unwrap_or_default());
        let _ = writeln!(
            legend,
            r#"<li><svg width="32" height="8" aria-hidden="true"><path {style} d="M0,4h32"/></svg> {} <span class="quiet">{from} to {to}</span></li>"#,
            text(id)
        );
    }
    let body = format!(
        r#"<div class="chart">
<div class="scores quiet"><span>100%</span><span>{:.0}%</span></div>
<svg viewBox="0 0 1000 100" preserveAspectRatio="none" role="img" aria-label="Scores over {} runs">
{lines}</svg>
<div class="times quiet"><span>{}</span><span>{}</span></div>
</div>
<ul class="legend">
{legend}</ul>
"#,
        floor * 100.0,
        runs.len(),
        text(&first.time()),
        text(&last.time()),
    );
    section(&format!("History of {} runs", runs.len()), &body)
}

//! Users' text made safe and short for a terminal.

use std::fmt::Write;
use std::time::Duration;

use console::{Style, measure_text_width};

use crate::json::Json;
pub use crate::model::safe;
use crate::model::{Diagnostic, Excerpt, Expectation, Outcome, Status, telling_lines};

/// [`safe`] for at most `most` bytes, with the whole length if there is more.
pub fn clipped(text: &str, most: usize) -> String {
    match text.len() <= most {
        true => safe(text),
        false => {
            format!("{}... ({} bytes)", safe(&text[..text.floor_char_boundary(most)]), text.len())
        }
    }
}

/// The `count` lines of a log that tell most, each made safe and put after `prefix`.
pub fn tail(text: &str, count: usize, prefix: &str) -> String {
    telling_lines(text, count).iter().fold(String::new(), |out, line| {
        out + prefix + &clipped(&line.replace('\t', "    "), 240) + "\n"
    })
}

/// Like [`clipped`] for two texts, each cut to the part in which they begin to differ.
pub fn contrast(texts: [String; 2], most: usize) -> [String; 2] {
    let [left, right] = &texts;
    let same = left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).count();
    let is_in_view = same < most / 2 || left.len().max(right.len()) <= most;
    let start = if is_in_view { 0 } else { left.floor_char_boundary(same - most / 3) };
    texts.map(|text| {
        let end = text.floor_char_boundary(start + most);
        let [before, after] = [start > 0, end < text.len()].map(|cut| if cut { "..." } else { "" });
        let length = if end - start < text.len() {
            format!(" ({} bytes)", text.len())
        } else {
            String::new()
        };
        format!("{before}{}{after}{length}", safe(&text[start..end]))
    })
}

/// Such as "1 case" or "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.001 => format!("{:.0} us", seconds * 1e6),
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{seconds:.1} s"),
    }
}

/// An answer in one line.
pub fn outcome(outcome: &Outcome, most: usize) -> String {
    let text = clipped(outcome.text(), most);
    match outcome {
        Outcome::Output(_) => text,
        Outcome::Rejection(rejection) => format!(
            "{}: {text}",
            rejection_label(rejection.name.as_deref(), rejection.code.as_ref())
        ),
        other => format!("{}: {text}", other.kind()),
    }
}

pub fn expectation(expected: &Expectation, most: usize) -> String {
    match expected {
        Expectation::Output(output) => clipped(&output.node().compact(), most),
        Expectation::Rejection { name, code } => {
            format!("a {}", rejection_label(name.as_deref(), code.as_ref()))
        }
        Expectation::Any(choices) => {
            let numbered = (1..)
                .zip(choices)
                .map(|(number, it)| format!("({number}) {}", expectation(it, most)));
            clipped(
                &format!("any of {}", Vec::from_iter(numbered).join(" ")),
                most.saturating_mul(4),
            )
        }
    }
}

fn rejection_label(name: Option<&str>, code: Option<&Json>) -> String {
    let parts: Vec<String> =
        name.map(String::from).into_iter().chain(code.map(|code| format!("code {code}"))).collect();
    if parts.is_empty() {
        "rejection".to_owned()
    } else {
        format!("rejection ({})", clipped(&parts.join(", "), 100))
    }
}

/// Lines of cells, each column as wide as its widest cell.
pub fn columns(rows: &[Vec<String>], indent: &str) -> String {
    let width = |column: usize| {
        rows.iter()
            .filter(|row| column + 1 < row.len())
            .map(|row| measure_text_width(&row[column]))
            .max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let mut out = String::new();
    for row in rows {
        let mut line = indent.to_owned();
        for (column, cell) in row.iter().enumerate() {
            let gap = widths
                .get(column)
                .map_or(0, |width| (width + 2).saturating_sub(measure_text_width(cell)));
            let _ = write!(line, "{cell}{:gap$}", "");
        }
        out += line.trim_end();
        out.push('\n');
    }
    out
}

/// Colours, or none. Colour only ever repeats what the words say.
#[derive(Debug, Clone, Copy, Default)]
pub struct Paint(pub bool);

impl Paint {
    fn with(self, style: Style, text: &str) -> String {
        style.force_styling(self.0).apply_to(text).to_string()
    }

    pub fn bad(self, text: &str) -> String {
        self.with(Style::new().red().bold(), text)
    }

    pub fn good(self, text: &str) -> String {
        self.with(Style::new().green(), text)
    }

    pub fn note(self, text: &str) -> String {
        self.with(Style::new().yellow(), text)
    }

    pub fn strong(self, text: &str) -> String {
        self.with(Style::new().bold(), text)
    }

    pub fn faint(self, text: &str) -> String {
        self.with(Style::new().dim(), text)
    }

    pub fn status(self, status: Status, text: &str) -> String {
        match status {
            Status::Passed => self.good(text),
            Status::Known | Status::Warned => self.note(text),
            status if status.fails() => self.bad(text),
            _ => self.faint(text),
        }
    }

    pub fn diagnostic(self, diagnostic: &Diagnostic) -> String {
        let label = if diagnostic.is_error() { self.bad("error") } else { self.note("warning") };
        let mut lines: Vec<String> = diagnostic
            .to_string()
            .lines()
            .map(|line| clipped(&line.replace('\t', "    "), 1000))
            .collect();
        // Someone else's corpus may earn many warnings in every run, so those stay short.
        if let (Some(excerpt), Some(line), true) =
            (&diagnostic.excerpt, diagnostic.line, diagnostic.is_error())
        {
            let hint = diagnostic.hint.as_ref().map_or(0, |hint| hint.lines().count().max(1));
            let end = lines.len() - hint;
            lines.splice(end..end, self.excerpt(line, excerpt));
        }
        format!("{label}: {}\n", lines.join("\n  "))
    }

    fn excerpt(self, line: usize, Excerpt { before, marked, after }: &Excerpt) -> [String; 2] {
        let shown = |text: &str| safe(&text.replace('\t', "    "));
        let start = shown(&format!("{line} | {before}"));
        let to_mark = shown(&format!("{line} | {before}{marked}"));
        let [left, right] = [&start, &to_mark].map(|text| measure_text_width(text));
        let gutter = format!("{:1$}|", "", line.to_string().len() + 1);
        [
            shown(&format!("{line} | {before}{marked}{after}")),
            format!("{gutter:left$}{}", self.bad(&"^".repeat(right.saturating_sub(left).max(1)))),
        ]
    }
}

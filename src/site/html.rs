//! What the pages share.

use super::reading::Run;
use super::shares::{Share, Shares};
use crate::report::text::clipped;

const STYLE: &str = include_str!("site.css");

/// A user's text, for an element or a quoted attribute.
pub fn text(text: &str) -> String {
    quick_xml::escape::escape(clipped(text, 1000)).into_owned()
}

/// Both arguments are markup. The page has no script, and may load only the site's own images.
pub fn document(title: &str, body: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src 'self' file:">
<title>{title}</title>
<style>{STYLE}</style>
</head>
<body>
<main>
{body}</main>
</body>
</html>
"#
    )
}

pub fn section(title: &str, body: &str) -> String {
    format!("<section>\n<h2>{title}</h2>\n{body}</section>\n")
}

pub fn short(commit: &str) -> String {
    text(&commit[..commit.floor_char_boundary(10)])
}

/// When a run was made, and of what.
pub fn provenance(run: &Run) -> String {
    let mut facts = vec![format!("Run of {} UTC", text(&run.time()))];
    facts.extend(run.commit.iter().map(|it| format!("commit <code>{}</code>", short(it))));
    let corpus = |(git, commit): &(String, String)| {
        format!("{} at <code>{}</code>", text(git), short(commit))
    };
    facts.extend(run.corpora.iter().map(corpus));
    facts.push(format!("corpus digest <code>{}</code>", short(&run.corpus_digest.to_string())));
    format!("<p class=\"quiet\">{}</p>\n", facts.join(" · "))
}

pub fn bar(shares: Shares) -> String {
    let present = Share::ALL.into_iter().filter(|share| shares.get(*share) > 0);
    let part =
        |it: Share| format!(r#"<i class="{}" style="flex:{}"></i>"#, it.word(), shares.get(it));
    format!(r#"<span class="bar">{}</span>"#, String::from_iter(present.map(part)))
}

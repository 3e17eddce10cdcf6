//! An implementation's score as an image, for its README.

use super::html::text;
use super::shares::{Share, Shares};

/// `shares` is `None` for one that the latest run lacks.
pub fn svg(id: &str, shares: Option<Shares>) -> String {
    let (score, colour) = match shares {
        None => ("not run".to_owned(), "#5a6472"),
        Some(shares) => (
            format!("{} conforming", shares.percent()),
            match shares.fraction() {
                _ if shares.get(Share::Conforming) == shares.total() => "#18733a",
                0.9.. => "#875a00",
                _ => "#bf1f2c",
            },
        ),
    };
    // The font is the reader's, so each text is fitted to the width that it is given.
    let [left, right] = [id, &score].map(|part| part.chars().count() * 13 / 2);
    let (id, split, width) = (text(id), left + 12, left + right + 24);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img" aria-label="{id}: {score}">
<title>{id}: {score}</title>
<rect width="{width}" height="20" rx="3" fill="#444"/>
<rect x="{split}" width="{}" height="20" rx="3" fill="{colour}"/>
<rect x="{split}" width="4" height="20" fill="{colour}"/>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="6" y="14" textLength="{left}" lengthAdjust="spacingAndGlyphs">{id}</text>
<text x="{}" y="14" textLength="{right}" lengthAdjust="spacingAndGlyphs">{score}</text>
</g>
</svg>
"##,
        width - split,
        split + 6,
    )
}

//! Names: matching them by wildcard or by likeness, and spelling them for a shell or a terminal.

/// The id of an implementation or a method. Clones are cheap.
pub type Name = arcstr::ArcStr;

/// Whether `pattern` matches all of `text`. Only `*` is special, and it matches anything.
pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let Some(star) = pattern.bytes().position(|byte| byte == b'*') else { return pattern == text };
    let (head, rest) = (&pattern[..star], &pattern[star + 1..]);
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    inner
        .and_then(|inner| {
            middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))
        })
        .is_some()
}

/// Up to three of `names` that `typed` could be a slip for, the likeliest first.
pub fn nearest<S: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = S>) -> Vec<String> {
    let typed = typed.to_lowercase();
    let mut best: Vec<(f64, String)> = Vec::new();
    for name in names {
        let lower = name.as_ref().to_lowercase();
        let last = lower.rsplit('/').next().unwrap_or_default();
        let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, name);
        let prefix = if lower.starts_with(&typed) || typed.starts_with(&lower) { 0.5 } else { 0.0 };
        let score = likeness(&lower).max(likeness(last)).max(prefix);
        if score >= 0.5 {
            best.insert(
                best.partition_point(|(other, _)| *other >= score),
                (score, name.as_ref().to_owned()),
            );
            best.truncate(3);
        }
    }
    best.into_iter().map(|(_, name)| name).collect()
}

/// A hint for a name that is not among `names`: the nearest ones, or else the choices.
pub fn suggestion<S: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = S>) -> String {
    let names: Vec<S> = names.into_iter().collect();
    let near = nearest(typed, &names);
    if !near.is_empty() {
        return format!("did you mean `{}`?", near.join("` or `"));
    }
    match names.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ") {
        all if all.is_empty() => "none is defined".to_owned(),
        all => format!("the choices are: {all}"),
    }
}

/// `text` as one word of a shell command, quoted if it needs to be, and with no control character.
pub fn shell_word(text: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-+./:,@%".contains(&byte);
    if !text.is_empty() && text.bytes().all(plain) {
        text.to_owned()
    } else if text.contains(char::is_control) || text.contains("##[") {
        // A terminal is shown that bracket as an escape, which a shell would not undo.
        format!("$'{}'", text.as_bytes().escape_ascii()).replace("##[", r"##\x5b")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// `text` on one line, with every control or invisible character as an escape.
pub fn safe(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        let invisible = matches!(character, '\u{a0}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
        match character.is_control() || invisible {
            true => out.extend(character.escape_default()),
            false => out.push(character),
        }
    }
    // GitHub Actions obeys a line of a log that starts so.
    if out.trim_start().starts_with("::") { out.replacen(':', "\\u{3a}", 1) } else { out }
}

//! A JSON value as one line of YAML or TOML.

use crate::config::json_cases::Syntax;
use crate::json::{Kind, Node, quote};

/// What readers of YAML 1.1 would not take for text.
const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

pub(super) fn value(node: Node<'_>, syntax: Syntax) -> Result<String, String> {
    Ok(match node.kind() {
        Kind::Null if syntax == Syntax::Toml => return Err("TOML has no null".into()),
        Kind::String => string(&text(node)?),
        Kind::Array => {
            let items = node.items().map(|item| value(item, syntax));
            format!("[{}]", items.collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        Kind::Object => {
            let mut keys = std::collections::HashSet::new();
            let members = node.members().map(|(name, member)| match key(name, syntax)? {
                key if !keys.insert(key.clone()) => Err(format!("the key {key} is repeated")),
                key => Ok([&key, colon(syntax), &value(member, syntax)?].concat()),
            });
            format!("{{{}}}", members.collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        // With no fraction it would be an integer, which has no sign of zero.
        Kind::Number if node.text() == "-0" => "-0.0".into(),
        _ => node.text().into(),
    })
}

pub(super) fn colon(syntax: Syntax) -> &'static str {
    if syntax == Syntax::Toml { " = " } else { ": " }
}

pub(super) fn key(node: Node<'_>, syntax: Syntax) -> Result<String, String> {
    let name = text(node)?;
    let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '_' | '-'));
    let is_keyword = syntax == Syntax::Yaml && KEYWORDS.contains(&&*name.to_ascii_lowercase());
    Ok(if is_word && !is_keyword { name } else { string(&name) })
}

pub(super) fn text(node: Node<'_>) -> Result<String, String> {
    match node.to_value().as_str() {
        Some(text) => Ok(text.to_owned()),
        None if node.kind() == Kind::String => Err("only JSON can hold a lone surrogate".into()),
        None => Err(format!("a cell holds text, and the answer has {}", node.kind())),
    }
}

/// Both take JSON's escapes, but for surrogate pairs, and both forbid more characters than it does.
fn string(text: &str) -> String {
    let mut out = String::new();
    for character in quote(text).chars() {
        match character {
            '\u{7F}'..='\u{9F}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{FEFF}'
            | '\u{FFFE}'
            | '\u{FFFF}' => {
                out.push_str(&format!("\\u{:04x}", u32::from(character)));
            }
            _ => out.push(character),
        }
    }
    out
}

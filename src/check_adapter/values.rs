//! The values that JSON libraries change without a word, tried through `echo`. They only warn.

use super::wire::Wire;
use crate::json::Json;
use crate::judge::same_answer;
use crate::model::{Diagnostic, Outcome, Rules};
use crate::protocol::show_bytes;

pub const ECHO: &str = "echo";

pub fn is_echo(input: &Json, answer: &Outcome) -> bool {
    same_answer(&Rules::default(), &Outcome::Output(input.clone()), answer)
}

pub fn large_integers(wire: &mut Wire<'_>, _: bool) -> Result<(), Diagnostic> {
    let input =
        Json::parse("[9007199254740993,18446744073709551617]").map_err(Diagnostic::error)?;
    let answer = wire.ask(ECHO, &input)?;
    if is_echo(&input, &answer) || matches!(answer, Outcome::Crash(_)) {
        return Ok(());
    }
    let hint = "its JSON library cannot hold them: carry them as strings in your vectors, or keep numbers as text";
    Err(Diagnostic::warning("large integers come back changed").hint(hint))
}

pub fn doubles(wire: &mut Wire<'_>, _: bool) -> Result<(), Diagnostic> {
    let inputs = ["-0.0", "0.30000000000000004", "5e-324", "2e23", "1.7976931348623157e308"];
    let hint = "write the shortest digits that read back as the same double, and the sign of zero";
    try_each(wire, &inputs, false, hint)
}

pub fn shapes(wire: &mut Wire<'_>, _: bool) -> Result<(), Diagnostic> {
    let inputs = [
        "null",
        "false",
        r#"[{},[],"",0,null]"#,
        r#"{"":null}"#,
        r#"{"0":"a","1":"b"}"#,
        r#"{"__proto__":{"a":1},"id":7}"#,
        r#"["007","1e3","NaN","true","2020-01-01T00:00:00.000+01:00"]"#,
    ];
    let hint = "keep nulls and empty values, tell objects from lists, and leave strings as strings";
    try_each(wire, &inputs, false, hint)
}

pub fn rare_values(wire: &mut Wire<'_>, _: bool) -> Result<(), Diagnostic> {
    let deep = "[".repeat(300) + &"]".repeat(300);
    let inputs = ["-0", r#"{"a":1,"a":2}"#, r#""\ud800A""#, deep.as_str(), "1e400"];
    let hint = "if your vectors have such values, keep them, or answer with error -32603 and go on";
    try_each(wire, &inputs, true, hint)
}

/// Lists the inputs that do not come back. With `may_crash`, an error reply is an honest answer.
fn try_each(
    wire: &mut Wire<'_>,
    inputs: &[&str],
    may_crash: bool,
    hint: &str,
) -> Result<(), Diagnostic> {
    let mut lines = String::new();
    for &text in inputs {
        let input = Json::parse(text).map_err(Diagnostic::error)?;
        let sent = if text.starts_with("[[") { "300 levels of nesting" } else { text };
        let got = match wire.ask(ECHO, &input) {
            Ok(answer) if is_echo(&input, &answer) => continue,
            Ok(Outcome::Crash(_)) if may_crash => continue,
            Ok(answer) => format!("{} {}", answer.kind(), show_bytes(answer.text().as_bytes())),
            Err(problem) => {
                wire.restart()?;
                problem.cause.lines().next().unwrap_or_default().to_owned()
            }
        };
        lines += &format!("\n| {sent}: {got}");
    }
    match lines.is_empty() {
        true => Ok(()),
        false => Err(Diagnostic::warning(format!("these do not come back:{lines}")).hint(hint)),
    }
}

//! `init` and `new-adapter`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::app::App;
use super::exit::{Exit, ExitResult};
use crate::config::Suite;
use crate::model::{Diagnostic, shell_word};
use crate::report::text::safe;
use crate::scaffold::{self, Age, LANGUAGES, Language, ProtocolCopy};

#[derive(Debug, clap::Args)]
pub struct NewAdapterArgs {
    /// The language to write it in
    #[arg(value_parser = language_parser(), required_unless_present = "refresh")]
    language: Option<&'static Language>,
    /// The implementation's id, and its folder under adapters/ [default: the language]
    id: Option<String>,
    /// Replace the protocol file of this implementation with the current one, and nothing else
    #[arg(long, value_name = "ID", conflicts_with_all = ["language", "id"])]
    refresh: Option<String>,
}

fn language_parser() -> impl TypedValueParser<Value = &'static Language> {
    PossibleValuesParser::new(LANGUAGES.iter().map(|language| language.name)).try_map(|name| {
        LANGUAGES.iter().find(|language| language.name == name).ok_or("no such language")
    })
}

pub fn init(app: &App) -> ExitResult {
    let written = scaffold::init(&app.global.config)?;
    let names = LANGUAGES.each_ref().map(|language| language.name).join(", ");
    let advice = format!("Next, add an implementation. The languages are {names}.");
    conclude(app, &written, &advice, &[" new-adapter python"])
}

pub fn new_adapter(app: &App, args: &NewAdapterArgs) -> ExitResult {
    let Some(language) = args.language else {
        return refresh(app, args.refresh.as_slice());
    };
    let id = args.id.as_deref().unwrap_or(language.name);
    let made = scaffold::new_adapter(&app.global.config, language, id)?;
    for suite in &made.left_out_of {
        let cause = format!("suite `{suite}` lists its implementations, so it will not run `{id}`");
        app.console.diagnostic(&Diagnostic::warning(cause).hint("add the id to that list"));
    }
    let advice = format!(
        "Added `{id}` to {}. Call your library from {}, and try it with:",
        shown(&app.global.config),
        shown(&made.handlers)
    );
    conclude(app, &made.written, &advice, &[&format!(" check-adapter {}", shell_word(id)), ""])
}

fn refresh(app: &App, ids: &[String]) -> ExitResult {
    let (config, _) = app.load()?;
    let (id, mut written, mut found) = (ids.concat(), Vec::new(), false);
    for implementation in config.choose(&Suite::everything(), ids)? {
        let Some(copy) = ProtocolCopy::find(&config, &implementation)? else { continue };
        let local = |path: &Path| path.strip_prefix(&config.root).unwrap_or(path).to_owned();
        found = true;
        if let Some(kept) = copy.refresh()? {
            let cause = format!("may have had edits, and is kept as {}", local(&kept).display());
            let warning = Diagnostic::warning(cause).in_file(local(&copy.path).display());
            app.console.diagnostic(&warning.hint("carry over what you need, and delete that"));
            written.push(local(&kept));
        }
        if copy.age != Age::Current {
            written.push(local(&copy.path));
        }
        if let Some(shortfall) = copy.shortfall() {
            app.console.diagnostic(&shortfall);
        }
    }
    if !found {
        let problem = Diagnostic::error(format!("no protocol file is in the `cwd` of `{id}`"));
        return Err(problem.hint("only what `new-adapter` wrote can be refreshed").into());
    }
    let advice = if written.is_empty() { "It is current already. Try" } else { "Try" };
    let next = format!(" check-adapter {}", shell_word(&id));
    conclude(app, &written, &format!("{advice} it with:"), &[&next])
}

/// Lists what was written, and the commands to go on with, given what follows the program's name.
fn conclude(app: &App, written: &[PathBuf], advice: &str, next: &[&str]) -> ExitResult {
    let program = match app.global.config.to_string_lossy().as_ref() {
        "Config.toml" => "orchestrator".to_owned(),
        other => format!("orchestrator --config {}", shell_word(other)),
    };
    let next: Vec<_> = next.iter().map(|rest| format!("{program}{rest}")).collect();
    let written: Vec<_> = written.iter().map(|path| shown(path)).collect();
    let lines = written.iter().map(|path| format!("wrote {path}"));
    let lines = lines.chain([format!("\n{advice}")]);
    let lines = lines.chain(next.iter().map(|command| format!("  {command}")));
    app.console.print(&lines.map(|line| line + "\n").collect::<String>());
    app.console.print_json(&json!({ "written": written, "next": next }));
    Ok(Exit::Success)
}

fn shown(path: &Path) -> String {
    safe(&path.to_string_lossy())
}

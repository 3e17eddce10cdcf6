//! `format = "cellscript"`: scenarios, each checked whole before anything runs.

mod check;
mod confine;
mod registry;
mod scenario;

use std::path::Path;
use std::sync::Arc;

use self::check::field;
use self::confine::confine;
use self::registry::Registry;
use self::scenario::{EntryKind, Scenario};
use super::content;
use super::loader::{JsonFile, Loader};
use crate::config::Corpus;
use crate::files;
use crate::formats::Format;
use crate::formats::survey::{Guess, Survey};
use crate::json::{Json, Value};
use crate::model::{
    Case, Diagnostic, Evidence, Expectation, MatchMode, Name, Rules, SourceFile, Step,
};

const SUFFIX: &str = ".scenario.json";
const MAX_SCENARIO_BYTES: u64 = 1 << 20;
const METHOD: &str = "cellscript.run";

pub struct CellScript;

impl Format for CellScript {
    fn name(&self) -> &'static str {
        "cellscript"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["errors"]
    }

    fn rules(&self) -> Rules {
        Rules { mode: MatchMode::Subset, ..Rules::default() }
    }

    fn guess(&self, survey: &Survey) -> Option<Guess> {
        let is_own = |text: String| text.contains("cellscript-test-scenario");
        let mut guess = survey
            .preset(|file| file.ends_with(SUFFIX) && survey.text(file).is_some_and(is_own))?;
        match survey.files.iter().find(|file| file.ends_with(".tsv") && file.contains("errors")) {
            Some(table) => guess.paths.push(("errors", table.clone())),
            None => {
                guess.fill_in("`errors`, the table of runtime errors, if a scenario expects one")
            }
        }
        Some(guess)
    }

    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader) {
        let Some(registry) = loader.ok(read_registry(corpus, loader)) else { return };
        for source in loader.walk(corpus, |path| path.ends_with(SUFFIX)) {
            if loader.opens(&source) {
                read_scenario(corpus, &source, registry.as_ref(), &rules, loader);
            }
            if loader.stopped() {
                return;
            }
        }
    }
}

fn read_registry(corpus: &Corpus, loader: &Loader) -> Result<Option<Registry>, Diagnostic> {
    let Some(path) = &corpus.errors else { return Ok(None) };
    let shown = path.display().to_string();
    let text = content::read_text(&loader.config.root.join(path), &shown, MAX_SCENARIO_BYTES)?;
    Registry::parse(&text, &shown).map(Some)
}

fn read_scenario(
    corpus: &Corpus,
    source: &Arc<SourceFile>,
    registry: Option<&Registry>,
    rules: &Rules,
    loader: &mut Loader,
) {
    let Some((file, scenario)) = loader.ok(parse(source)) else { return };
    for (at, problem) in check::breaches(&scenario, file.json.node(), registry) {
        loader.report(file.place(at, problem));
    }
    let folder = source.path.parent().unwrap_or(Path::new("."));
    if let Some(oracle) = &scenario.oracle {
        let at = field(field(file.json.node(), "oracle"), "evidence_path");
        loader.ok(confine(folder, &oracle.evidence_path)
            .map_err(|cause| file.error(at, format!("`evidence_path`: {cause}"))));
    }
    let at = field(file.json.node(), "source");
    let program = read_program(folder, &scenario.source, loader.config.max_file_bytes.get());
    if let Some(program) =
        loader.ok(program.map_err(|cause| file.error(at, format!("`source`: {cause}"))))
    {
        loader.case(corpus, case(corpus, &file, &scenario, &program, rules));
    }
}

fn parse(source: &Arc<SourceFile>) -> Result<(JsonFile, Scenario), Diagnostic> {
    let text = content::read_text(&source.path, &source.shown, MAX_SCENARIO_BYTES)?;
    let file = JsonFile::parse(source, text.into(), 1)?;
    let scenario = files::parse_json(&file.text, &source.shown)?;
    Ok((file, scenario))
}

fn read_program(folder: &Path, name: &str, limit: u64) -> Result<String, String> {
    let path = confine(folder, name)?;
    if path.extension().is_none_or(|extension| extension != "cell") || !path.is_file() {
        return Err(format!("{name:?} is not a `.cell` file in the scenario's folder"));
    }
    content::read_text(&path, name, limit).map_err(|problem| problem.to_string())
}

/// What a backend is given at every step. The cells are bookkeeping, and stay here.
fn input(file: &JsonFile, program: &str) -> Json {
    let top = file.json.node();
    let part = |object, key| (key, file.json.part(field(object, key)));
    let limits = ["max_steps", "max_cycles"].map(|key| part(field(top, "limits"), key));
    let (_, name) = part(top, "source");
    Json::object([
        ("source", Json::object([("name", name), ("text", Json::string(program))])),
        part(top, "target_profile"),
        part(top, "entry"),
        ("limits", Json::object(limits)),
    ])
}

fn expectation(written: &scenario::Expectation) -> Expectation {
    if let Some(error) = &written.runtime_error {
        let code = Json::from(&Value::Number(error.code.into()));
        return Expectation::Rejection { name: Some(error.name.clone()), code: Some(code) };
    }
    let result = written.result.as_deref().map(|result| ("result", Json::string(result)));
    Expectation::Output(Json::object([("status", Json::string("pass"))].into_iter().chain(result)))
}

fn rules(shared: &Rules, scenario: &Scenario) -> Arc<Rules> {
    let mut rules = shared.clone();
    // Backends spell results in their own ways, so one counts only where the scenario states it.
    if scenario.steps.iter().all(|step| step.expectation.result.is_none()) {
        rules.ignore.extend("/result".parse());
    }
    Arc::new(rules)
}

fn claims(scenario: &Scenario, file: &SourceFile) -> Vec<(&'static str, String)> {
    let kind = match scenario.entry.kind {
        EntryKind::Action => "action",
        EntryKind::Lock => "lock",
    };
    let program: std::path::PathBuf =
        Path::new(&file.relative).with_file_name(&scenario.source).components().collect();
    let mut claims =
        vec![("entries", format!("{kind} {} in {}", &*scenario.entry.name, program.display()))];
    let errors = scenario.steps.iter().filter_map(|step| step.expectation.runtime_error.as_ref());
    claims.extend(errors.map(|error| ("runtime_errors", format!("{} {}", error.code, error.name))));
    claims.sort();
    claims.dedup();
    claims
}

fn case(
    corpus: &Corpus,
    file: &JsonFile,
    scenario: &Scenario,
    program: &str,
    shared: &Rules,
) -> Case {
    let (method, input) =
        (corpus.method.clone().unwrap_or_else(|| Name::from(METHOD)), input(file, program));
    let steps = scenario.steps.iter().map(|step| Step {
        name: step.name.to_owned(),
        evidence: corpus.evidence.unwrap_or(Evidence::Absolute),
        ..Step::new(method.clone(), input.clone(), Some(expectation(&step.expectation)))
    });
    let group = file.file.relative.trim_end_matches(SUFFIX).replace('/', ".");
    let mut case = Case::new(
        &group,
        &scenario.name,
        file.origin(file.json.node()),
        steps.collect(),
        rules(shared, scenario),
    );
    case.claims = claims(scenario, &file.file);
    case
}

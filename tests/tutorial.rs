//! The manual is true: its examples are run as printed, and it leaves no flag or key out.

mod support;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;
use support::Project;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The name that the pages give to the project's folder.
const FOLDER: &str = "/tmp/demo";

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// Does what a page's fenced blocks say. After its language, a block may have `write=FILE`,
/// `append=FILE` or, for a diff, `edit=FILE`. A `console` block is run. Gives the number of commands.
fn follow(page: &str, project: &Project) -> usize {
    let (text, mut commands) = (read(page), 0);
    for block in text.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        let body = format!("{body}\n");
        match info.split_once(' ').map(|(_, action)| action.split_once('=').unwrap()) {
            Some(("write", file)) => project.write(file, body),
            Some(("append", file)) => project.write(file, project.read(file) + &body),
            Some(("edit", file)) => project.write(file, patched(&project.read(file), &body)),
            Some(_) => panic!("{page}: what is ```{info}?"),
            None if info == "console" => commands += replay(&body, project),
            None => {}
        }
    }
    commands
}

fn patched(text: &str, diff: &str) -> String {
    let [old, new] = ['+', '-'].map(|other| {
        let own = diff.split_inclusive('\n').filter(|line| !line.starts_with(other));
        own.map(|line| &line[1..]).collect::<String>()
    });
    assert_eq!(text.matches(&old).count(), 1, "this diff must fit in one place:\n{diff}");
    text.replace(&old, &new)
}

/// Runs each `$ ` line in a shell, and checks that it prints the lines below it.
fn replay(transcript: &str, project: &Project) -> usize {
    let binaries = Path::new(env!("CARGO_BIN_EXE_orchestrator")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let folder = project.root().canonicalize().unwrap();
    let (transcript, mut code) = (format!("\n{transcript}"), 0);
    let exchanges: Vec<&str> = transcript.split("\n$ ").skip(1).collect();
    for exchange in &exchanges {
        let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let output = project
            .program("sh", &["-c", &format!("exec 2>&1; (exit {code}); {command}")])
            .current_dir(&folder)
            .env("PATH", &path)
            .output()
            .unwrap();
        code = output.status.code().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        let printed = printed.replace(folder.to_str().unwrap(), FOLDER);
        assert!(timeless(&printed) == timeless(shown), "`{command}` now prints:\n{printed}");
    }
    exchanges.len()
}

/// The words of each line, less the times, such as `12 ms`, which also move the columns.
fn timeless(text: &str) -> Vec<Vec<&str>> {
    let is_number = |word: &str| word.trim_start_matches('(').parse::<f64>().is_ok();
    let is_unit = |word: &str| ["us", "ms", "s"].contains(&word.trim_end_matches([')', ',']));
    let lines = text.trim_end().lines().map(|line| {
        let mut words: Vec<&str> = Vec::new();
        for word in line.split_whitespace() {
            if words.pop_if(|last| is_number(last) && is_unit(word)).is_none() {
                words.push(word);
            }
        }
        words
    });
    lines.collect()
}

#[test]
fn the_tutorial_leads_from_an_empty_folder_to_a_caught_divergence() {
    let project = Project::empty();
    assert!(follow("docs/tutorial.md", &project) > 20);
    project.run(&["check-adapter", "perl"]).exits(0);
    project.run(&[]).exits(0).says("6 passed");
    assert_eq!(project.read(".orchestrator/.gitignore"), "*\n");
}

#[test]
fn the_specification_s_adapter_speaks_the_protocol() {
    let project = Project::empty();
    assert_eq!(follow("protocol/README.md", &project), 2);
    project.run(&["call", "hash.sha256", r#"{"hex": "0"}"#]).exits(0).says("bad-hex");
}

#[test]
fn the_examples_of_plain_programs_print_what_is_shown() {
    assert_eq!(follow("docs/exec.md", &Project::empty()), 5);
}

#[test]
fn the_example_config_is_valid() {
    let project = Project::empty();
    follow("docs/config.md", &project);
    project.write("vectors/bigint/modpow.json", r#"{"vectors": [{"id": "rsa-1", "input": 1}]}"#);
    project.run(&["--validate-only"]).exits(0).says("0 warnings");
    project.run(&["--list", "--suite", "nightly"]).exits(0).says("rsa-1");
}

#[test]
fn the_example_vectors_load_and_are_selected_as_shown() {
    assert_eq!(follow("docs/vectors.md", &Project::new("")), 4);
}

#[test]
fn the_example_of_init_from_works_as_written() {
    assert_eq!(follow("docs/own-corpus.md", &Project::empty()), 1);
}

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let files = files.map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !(character.is_alphanumeric() || "-_".contains(character)))
}

/// Those of `names` that no page has as code. In prose, a key such as `list` would be there by chance.
fn undocumented(mut names: BTreeSet<String>) -> BTreeSet<String> {
    for page in pages().into_iter().map(read) {
        for word in page.split('`').skip(1).step_by(2).flat_map(words) {
            names.remove(word);
        }
    }
    names
}

#[test]
fn every_subcommand_and_flag_is_in_the_manual() {
    let project = Project::empty();
    let mut help = project.run(&["--help"]).exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut names: BTreeSet<String> = listed
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !name.is_empty())
        .map(Into::into)
        .collect();
    for command in &names {
        help += &project.run(&["help", command]).exits(0).stdout;
    }
    names.extend(words(&help).filter(|word| word.starts_with("--")).map(Into::into));
    assert!(names.contains("doctor") && names.contains("--backend"), "{names:?}");
    assert_eq!(undocumented(names), BTreeSet::new());
}

fn collect_keys(schema: &Value, keys: &mut BTreeSet<String>) {
    match schema {
        Value::Object(members) => {
            let properties = members.get("properties").and_then(Value::as_object);
            keys.extend(properties.into_iter().flat_map(|properties| properties.keys().cloned()));
            members.values().for_each(|member| collect_keys(member, keys));
        }
        Value::Array(items) => items.iter().for_each(|item| collect_keys(item, keys)),
        _ => {}
    }
}

#[test]
fn every_key_of_the_config_is_in_the_manual() {
    let (schema, mut keys) = (read("protocol/config.schema.json"), BTreeSet::new());
    collect_keys(&serde_json::from_str(&schema).unwrap(), &mut keys);
    assert!(keys.contains("max_faults") && keys.contains("reject_codes"), "{keys:?}");
    assert_eq!(undocumented(keys), BTreeSet::new());
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let text = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words(&text).collect()
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    let presets = ["bsv", "cellscript", "ethereum", "plutus", "runar"];
    let mut pages = pages();
    pages.extend(presets.map(|name| Path::new(ROOT).join(format!("examples/{name}/FORMATS.md"))));
    pages.push(Path::new(ROOT).join("protocol/README.md"));
    for page in pages {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchors(&read(&target)).iter().any(|own| own == anchor);
            if !(target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

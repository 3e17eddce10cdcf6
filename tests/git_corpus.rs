//! Corpora that are fetched with git, and `update`. Every repository here is a local folder.

mod support;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use support::{Project, Run, puppet, wait_until};

const GOLDEN: &str = "format = 'golden'\nmethod = 'm'\n[corpus.golden]\ninputs = ['*.in']\n\
    input_as = 'json'\nexpected = [{ file = '{stem}.out', as = 'json' }]\n";

struct Upstream(Project);

impl Upstream {
    fn new() -> Self {
        let upstream = Self(Project::empty());
        upstream.git(&["init", "-q", "-b", "main"]);
        upstream
    }

    fn git(&self, words: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.com"]).args(words);
        let output = git.current_dir(self.0.root()).output().unwrap();
        Run::from(output).exits(0).stdout.trim().to_owned()
    }

    fn commit(&self) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "change", "--allow-empty"]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Commits cases whose input is 1, each with an id and an expected value.
    fn publish(&self, cases: &[(&str, u8)]) -> String {
        let vector =
            |(id, expected): &(&str, u8)| json!({"id": id, "input": 1, "expected": expected});
        let vectors = json!({"vectors": Value::from_iter(cases.iter().map(vector))});
        self.0.write("vectors/t.json", vectors.to_string());
        self.commit()
    }

    fn user(&self, rev: &str, more: &str) -> Project {
        let git = self.0.root().display();
        Project::new(format!("{}[[corpus]]\ngit = '{git}'\nrev = '{rev}'\n{more}", puppet("a")))
    }
}

fn ids(project: &Project) -> Vec<String> {
    project.run(&["--list"]).exits(0).stdout.lines().map(Into::into).collect()
}

/// Starts `--list` with a git that logs each fetch, and then holds it while the file `hold` exists.
fn list_with_slow_git(project: &Project) -> Child {
    let (real, root) = (which::which("git").unwrap(), project.root().display());
    if !project.has("bin/git") {
        let wait =
            format!("echo >> '{root}/fetches'; while [ -e '{root}/hold' ]; do sleep 0.05; done");
        let script =
            format!("#!/bin/sh\ncase \"$*\" in *' fetch '*) {wait};; esac\nexec {real:?} \"$@\"\n");
        project.write("bin/git", script);
        fs::set_permissions(project.path("bin/git"), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{root}/bin:{}", std::env::var("PATH").unwrap());
    let mut command = project.command(&["--list"]);
    command.env("PATH", path).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_pinned_commit_is_fetched_once_then_runs_offline_and_every_report_names_it() {
    let upstream = Upstream::new();
    let first = upstream.publish(&[("x", 1)]);
    upstream.publish(&[("x", 2)]);
    let project = upstream.user(&first, "");
    project.run(&["--strict"]).exits(0).says(&format!(" at {}\n", &first[..10]));
    drop(upstream);
    let report = project.run(&["--json", "--report-dir", "out"]).exits(0).json();
    assert_eq!(report["fetched"][0]["commit"], first);
    for extension in ["json", "xml", "html"] {
        let files = project.path("out").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut of_kind = files.filter(|file| file.extension().is_some_and(|it| it == extension));
        assert!(
            of_kind.any(|file| fs::read_to_string(file).unwrap().contains(&first)),
            "{extension}"
        );
    }
}

#[test]
fn a_branch_a_tag_and_a_short_id_are_warned_of_and_stay_where_they_were_fetched() {
    let upstream = Upstream::new();
    let first = upstream.publish(&[("x", 1)]);
    upstream.git(&["tag", "-am", "release", "v1"]);
    let projects = ["main", "v1", "HEAD", &first[..9]].map(|rev| upstream.user(rev, ""));
    for project in &projects {
        project.run(&["--validate-only"]).exits(0).says("could move").says(&first);
    }
    upstream.publish(&[("y", 1)]);
    assert_eq!(ids(&projects[0]), ["t/x"]);
    projects[0].run(&["--strict"]).exits(2);
}

#[test]
fn two_runs_at_once_share_one_fetch() {
    let upstream = Upstream::new();
    let project = upstream.user(&upstream.publish(&[("x", 1)]), "");
    project.write("hold", "");
    let runs = [(); 3].map(|()| list_with_slow_git(&project));
    wait_until("one fetches", || project.has("fetches"));
    std::thread::sleep(std::time::Duration::from_millis(500));
    fs::remove_file(project.path("hold")).unwrap();
    for run in runs {
        assert_eq!(Run::from(run.wait_with_output().unwrap()).exits(0).stdout, "t/x\n");
    }
    assert_eq!(project.log("fetches").len(), 1);
}

#[test]
fn an_interrupted_fetch_leaves_nothing_that_is_trusted() {
    let upstream = Upstream::new();
    let commit = upstream.publish(&[("x", 1)]);
    for (signal, code) in [("-TERM", Some(130)), ("-KILL", None)] {
        let project = upstream.user(&commit, "");
        project.write("hold", "");
        let mut run = list_with_slow_git(&project);
        wait_until("it fetches", || project.has("fetches"));
        assert!(
            Command::new("kill").args([signal, &run.id().to_string()]).status().unwrap().success()
        );
        assert_eq!(run.wait().unwrap().code(), code);
        assert!(!project.has(&format!(".orchestrator/git/{}", &commit[..12])));
        assert_eq!(ids(&project), ["t/x"]);
        let left = project.path(".orchestrator/git").read_dir().unwrap();
        assert_eq!(left.filter(|it| it.as_ref().unwrap().path().is_dir()).count(), 2);
    }
}

#[test]
fn an_address_or_a_rev_is_never_an_option_or_a_refspec() {
    for keys in [
        "git = '--upload-pack=touch x'\nrev = 'main'",
        "git = '.'\nrev = '--upload-pack=touch'",
        "git = '.'\nrev = 'main:refs/heads/x'",
        "git = '.'\nrev = 'main'\nbranch = '-x'",
        "git = '.'\nrev = 'main'\npath = '../up'",
        "git = '.'",
        "rev = 'main'",
    ] {
        let project = Project::new(format!("[[corpus]]\n{keys}\n"));
        project.run(&["--list"]).exits(2).says("error: Config.toml:");
        assert!(!project.has(".orchestrator"), "{keys}");
    }
    Project::empty().run(&["update", "--rev=-x"]).exits(2).says("is not a commit's id");
}

#[test]
fn a_missing_repository_commit_or_folder_is_named_and_a_password_is_not() {
    let upstream = Upstream::new();
    let commit = upstream.publish(&[("x", 1)]);
    upstream.user(&"1".repeat(40), "").run(&[]).exits(2).says("has no commit 1111");
    upstream.user("nosuch", "").run(&[]).exits(2).says("cannot be fetched").says("nosuch");
    upstream.user(&commit, "path = 'tests'").run(&[]).exits(2).says("has no `tests`");

    let address = "https://me:secret@suite.invalid/";
    let project =
        Project::new(format!("{}[[corpus]]\ngit = '{address}'\nrev = 'main'", puppet("a")));
    // Git's own setting turns the address into a folder, so nothing leaves the machine.
    let run_with = |folder: &str| {
        let mut command = project.command(&["--json"]);
        command.env("GIT_CONFIG_COUNT", "1").env("GIT_CONFIG_VALUE_0", address);
        Run::from(
            command.env("GIT_CONFIG_KEY_0", format!("url.{folder}.insteadOf")).output().unwrap(),
        )
    };
    let folder = upstream.0.root().display().to_string();
    run_with(&format!("{folder}/none"))
        .exits(2)
        .says("https://suite.invalid/ cannot")
        .omits("secret");
    run_with(&folder).exits(0).says("https://suite.invalid/").omits("secret");
}

#[test]
fn paths_and_ids_do_not_depend_on_the_commit_and_accept_writes_nothing() {
    let upstream = Upstream::new();
    for (name, text) in [("x.in", "1"), ("x.out", "2"), ("y.in", "1"), ("z.in", "not JSON")] {
        upstream.0.write(name, text);
    }
    let commit = upstream.commit();
    let rules = "[[skip_path]]\ndesc = 'd'\npaths = ['z.*']\n[[suite]]\nid = 'x'\npaths = ['x.in']";
    let project = upstream.user(&commit, &format!("path = '.'\n{GOLDEN}{rules}"));
    assert_eq!(ids(&project), ["./x.in", "./y.in"]);
    assert_eq!(project.run(&["--list", "--suite", "x"]).exits(0).stdout, "./x.in\n");
    project.run(&["--accept", "--force"]).exits(1).says("is never written");
    let folder = format!(".orchestrator/git/{}", &commit[..12]);
    assert_eq!(project.read(&format!("{folder}/x.out")), "2");
    assert!(!project.has(&format!("{folder}/y.out")));
}

#[test]
fn a_checkout_that_was_edited_is_refused_until_it_is_deleted() {
    let upstream = Upstream::new();
    upstream.0.write("vectors/u.json", r#"{"vectors": []}"#);
    let commit = upstream.publish(&[("x", 1)]);
    let (project, folder) =
        (upstream.user(&commit, ""), format!(".orchestrator/git/{}", &commit[..12]));
    for (name, content) in [("t.json", Some("{}")), ("new.json", Some("{}")), ("u.json", None)] {
        assert_eq!(ids(&project), ["t/x"]);
        let file = format!("{folder}/vectors/{name}");
        match content {
            Some(content) => project.write(&file, content),
            None => fs::remove_file(project.path(&file)).unwrap(),
        }
        project.run(&[]).exits(2).says(&format!("{file}: is not as commit {commit} has it"));
        fs::remove_dir_all(project.path(&folder)).unwrap();
    }
}

#[test]
fn the_commits_attributes_decide_line_ends_and_the_users_settings_do_not() {
    let upstream = Upstream::new();
    upstream.0.write("plain.txt", "a\n");
    upstream.0.write("against.txt", "a\r\n");
    upstream.publish(&[("x", 1)]);
    upstream.0.write("windows.txt", "a\n");
    upstream.0.write(".gitattributes", "windows.txt eol=crlf\nagainst.txt text\n");
    upstream.git(&["add", ".gitattributes", "windows.txt"]);
    upstream.git(&["commit", "-qm", "attributes"]);
    let commit = upstream.git(&["rev-parse", "HEAD"]);
    let project = upstream.user(&commit, "");
    project.write("gitconfig", "[core]\nautocrlf = true\n");
    let mut command = project.command(&["--list"]);
    Run::from(command.env("GIT_CONFIG_GLOBAL", project.path("gitconfig")).output().unwrap())
        .exits(0);
    let read = |name| project.read(&format!(".orchestrator/git/{}/{name}.txt", &commit[..12]));
    assert_eq!(["plain", "windows", "against"].map(read), ["a\n", "a\r\n", "a\r\n"]);
}

#[test]
fn a_submodule_and_a_link_out_of_the_repository_are_refused() {
    let (upstream, outside) = (Upstream::new(), Project::empty().vectors(json!([])));
    let first = upstream.publish(&[("x", 1)]);
    symlink(outside.path("vectors"), upstream.0.path("vectors/out")).unwrap();
    upstream.git(&["add", "-A"]);
    upstream.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{first},vectors/sub")]);
    upstream.git(&["commit", "-qm", "links"]);
    let project = upstream.user("main", "");
    project.run(&[]).exits(2).says("out: is a link that leads out").says("sub: is a submodule");
    let project = project.config("[[skip_path]]\ndesc = 'd'\npaths = ['out/', 'vectors/sub']");
    assert_eq!(ids(&project), ["t/x"]);
}

#[test]
fn update_changes_only_the_rev_and_lists_the_cases_and_stale_known_divergences() {
    let upstream = Upstream::new();
    let first = upstream.publish(&[("same", 2), ("fixed", 2), ("dropped", 2), ("edited", 1)]);
    let project = upstream.user(&first, &format!("# was {first}\n"));
    let config = format!("\u{feff}{}", project.read("Config.toml").replace('\n', "\r\n"));
    project.write("Config.toml", &config);
    project.run(&["--record-known", "--reason", "r"]).exits(0);
    project.run(&["update"]).exits(0).says("stays at");
    let second = upstream.publish(&[("added", 1), ("edited", 3), ("fixed", 1), ("same", 2)]);

    let run = project.run(&["update"]).exits(0);
    let listed = "  new     t/added\n  changed t/edited\n  changed t/fixed\n  gone    t/dropped\n  \
        stale   t/dropped on a: its case is gone\n  stale   t/fixed on a: its case has changed\n\
        1 new case, 2 changed, 1 gone; 2 known divergences made stale\n";
    run.says(&format!("{first} -> {second}\n{listed}"));
    assert_eq!(project.read("Config.toml"), config.replacen(&first, &second, 1));
    assert_eq!(project.run(&["--json"]).exits(1).json()["stale"].as_array().unwrap().len(), 2);

    let back = project.run(&["update", "--json", "--rev", &first[..8]]).exits(0).json();
    assert_eq!((&back["corpora"][0]["to"], &back["gone"]), (&json!(first), &json!(["t/added"])));
    assert_eq!(project.read("Config.toml"), config);
}

#[test]
fn update_follows_a_branch_and_leaves_the_config_alone_if_it_fails() {
    let upstream = Upstream::new();
    let first = upstream.publish(&[("x", 1)]);
    upstream.git(&["checkout", "-qb", "data"]);
    let data = upstream.publish(&[("y", 1)]);
    upstream.git(&["checkout", "-q", "main"]);
    upstream.0.write("vectors/t.json", "{");
    upstream.commit();

    upstream.user(&first, "branch = 'data'").run(&["update"]).exits(0).says(&data);
    upstream.user("data", "").run(&["update"]).exits(0).says(&data).says("add branch = \"data\"");
    upstream.user(&"1".repeat(40), "branch = 'data'").run(&["update"]).exits(0).says("old cases");
    for (project, words, cause) in [
        (upstream.user(&first, ""), vec!["update"], "nothing was changed"),
        (upstream.user(&first, ""), vec!["update", "other"], "no corpus has `other`"),
        (upstream.user(&first, "branch = 'none'"), vec!["update"], "has no branch `none`"),
        (upstream.user("${UNSET:-data}", ""), vec!["update"], "comes from the environment"),
    ] {
        let config = project.read("Config.toml");
        project.run(&words).exits(2).says(cause);
        assert_eq!(project.read("Config.toml"), config);
    }
}

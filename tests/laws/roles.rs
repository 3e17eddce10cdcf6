//! What `recorded`, `baseline` and `matrix` may change of a verdict, which is little.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Project, Run, puppet};

const IDS: [&str; 3] = ["a", "b", "c"];

/// Cases on which three puppets answer at random, and random rules to judge them by.
struct Drawn {
    vectors: Value,
    rules: String,
    oracle: bool,
}

impl Drawn {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let output = |rng: &mut Rng| json!({"x": 1 + rng.u8(..4) / 3, "y": 1 + rng.u8(..4) / 3});
        let case = |index: usize| {
            let orders = IDS.map(|_| match rng.u8(..12) {
                0 => json!({"reject": {"name": rng.choice(["one", "other"])}}),
                1 => json!({"error": -32603}),
                2 => json!({"error": -32601}),
                _ => json!({"output": output(&mut rng)}),
            });
            let by = Value::from_iter(IDS.into_iter().zip(orders));
            let parity = rng.choice(["required", "required", "intended", "best-effort"]);
            let mut case =
                json!({"id": index.to_string(), "input": {"by": by}, "parity_class": parity});
            match rng.u8(..6) {
                0 => case["expected_error"] = json!({"name": "one"}),
                1 | 2 => case["expected"] = json!({"x": 1, "y": 1}),
                _ => {}
            }
            case
        };
        let vectors = (0..80).map(case).collect();
        let rule = ["", "match = 'subset'", "fields = ['/x', '/y']", "ignore = ['/y']"];
        let mut rules = format!("[[corpus]]\npath = 'vectors'\n{}\n", rule[seed as usize % 4]);
        if rng.bool() {
            let (who, field) = (IDS[rng.usize(..3)], if rng.bool() { "field = '/x'" } else { "" });
            rules += &format!(
                "[[skip_test]]\ndesc = 'why'\ntests = ['t/1*']\nimplementations = ['{who}']\n{field}\n"
            );
        }
        Self { vectors, rules, oracle: rng.u8(..3) == 0 }
    }

    /// The live `a`, and these entries for `b` and `c`.
    fn project(&self, b: &str, c: &str) -> Project {
        let (a, oracle, rules) = (puppet("a"), self.oracle, &self.rules);
        let config = format!(
            "recheck = 0\n{a}known_divergences = 'a.json'\n{b}\n{c}\noracle = {oracle}\n{rules}"
        );
        Project::new(config).vectors(self.vectors.clone())
    }
}

fn statuses(run: &Run, id: &str) -> Vec<String> {
    run.column(&format!("/implementations/{id}/status"))
}

fn fails(status: &str) -> bool {
    ["failed", "crashed", "timeout"].contains(&status)
}

#[track_caller]
fn assert_recording_turns_it_green(project: &Project) {
    project.run(&["--record-known", "--reason", "why"]).exits(0);
    project.run(&[]).exits(0);
}

#[test]
fn a_live_answer_is_judged_beside_recordings_as_beside_their_implementations() {
    for seed in 0..8 {
        let drawn = Drawn::new(seed);
        let live = drawn.project(&puppet("b"), &puppet("c")).run(&["--json"]).exits(1);
        let entry = |id| format!("[[implementation]]\nid = '{id}'\nrecorded = 'live.json'");
        let project = drawn.project(&entry("b"), &entry("c"));
        project.write("live.json", &live.stdout);
        let run = project.run(&["--json"]).exits(1);
        assert_eq!(statuses(&run, "a"), statuses(&live, "a"), "seed {seed}");
        assert_eq!(run.column("/evidence"), live.column("/evidence"), "seed {seed}");
        for (case, own) in run.column("/status").iter().zip(statuses(&run, "a")) {
            assert_eq!(
                (case == "passed", case == "failed"),
                (own == "passed", fails(&own)),
                "seed {seed}"
            );
        }
        assert_recording_turns_it_green(&project);
    }
}

#[test]
fn a_baseline_excuses_only_its_own_answer_and_decides_no_case() {
    for seed in 0..8 {
        let drawn = Drawn::new(seed);
        let project = drawn.project(&(puppet("b") + "baseline = true"), &puppet("c"));
        let report = project.run(&["--json"]).exits(1).json();
        let (results, mut excused) = (report["results"].as_array().unwrap(), 0);
        for (result, vector) in results.iter().zip(drawn.vectors.as_array().unwrap()) {
            let status = |id: &str| result["implementations"][id]["status"].as_str().unwrap();
            let (live, context) = (["a", "c"].map(status), format!("seed {seed}: {result}"));
            assert_eq!(result["status"] == "failed", live.into_iter().any(fails), "{context}");
            assert!(result["status"] != "passed" || live.contains(&"passed"), "{context}");
            for id in ["a", "c"].into_iter().filter(|id| status(id) == "known") {
                let [own, old] = [id, "b"].map(|id| &vector["input"]["by"][id]);
                let findings = result["findings"].as_array().unwrap().iter().filter(|finding| {
                    let names = |group: &Value| {
                        group["implementations"].as_array().unwrap().contains(&id.into())
                    };
                    finding["groups"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .any(|it| it["blamed"] == true && names(it))
                });
                let skipped =
                    drawn.rules.contains("field =") && result["id"].to_string().contains("t/1");
                for finding in findings {
                    let compared = ["/x", "/y"].into_iter().filter(|field| {
                        finding.get("field").is_none_or(|it| it == field)
                            && !(*field == "/y" && drawn.rules.contains("ignore"))
                            && !(*field == "/x" && skipped)
                    });
                    for field in compared {
                        assert_eq!(
                            own["output"].pointer(field),
                            old["output"].pointer(field),
                            "{context}"
                        );
                    }
                }
                assert!(own.get("error").is_none() && own["reject"] == old["reject"], "{context}");
                excused += 1;
            }
        }
        assert!(excused > 0, "seed {seed}");
        assert_recording_turns_it_green(&project);
    }
}

#[test]
fn more_versions_that_answer_alike_change_nothing_for_the_others() {
    for seed in 0..8 {
        let drawn = Drawn::new(seed);
        let versions = puppet("b") + "matrix.v = ['1', '2', '3']\nenv.V = '${matrix.v}'";
        let [one, many] = [puppet("b"), versions]
            .map(|b| drawn.project(&b, &puppet("c")).run(&["--json"]).exits(1));
        for id in ["a", "c"] {
            assert_eq!(statuses(&many, id), statuses(&one, id), "seed {seed}");
        }
        let failing = |run, id| Vec::from_iter(statuses(run, id).iter().map(|it| fails(it)));
        assert_eq!(failing(&many, "b@2"), failing(&one, "b"), "seed {seed}");
        many.omits("changed in");
    }
}

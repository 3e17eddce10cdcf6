//! The lines of a scenario. Most are a word and its arguments, and several may share a line with
//! ` ; ` between them. `a,b: ANSWER` answers the latest step, and `a<b: ANSWER` is a reading of
//! what `b` wrote.

use std::sync::Arc;

use crate::json::{Json, Node, Value};
use crate::judge::{Standard, amendments};
use crate::model::{
    Answer, Case, Divergence, Evidence, Exemption, Expectation, Identity, MatchMode, Name,
    Normalise, Normaliser, Origin, Outcome, Parity, Rejection, Rules, Step,
};

pub struct Scenario {
    pub case: Case,
    pub answers: Vec<Answer>,
    pub oracles: Vec<Name>,
    pub known: Vec<Divergence>,
    /// Those for whom the evidence is to be foretold.
    pub takers: Vec<Name>,
    identities: Vec<Identity>,
    min_evidence: Evidence,
    /// Whether outputs get so many blanks that they are compared as text.
    large: bool,
    step: usize,
}

/// Takes strings in any letter case, and numbers or lengths of arrays that differ by at most one.
#[derive(Debug)]
struct Lenient;

impl Normaliser for Lenient {
    fn apply(&self, value: &mut Value) {
        if let Some(text) = value.as_str() {
            *value = Value::string(text.to_lowercase());
        }
    }

    fn tolerates(&self, left: &Value, right: &Value) -> bool {
        let size = |value: &Value| match value {
            Value::Array(items) => Some(items.len()),
            other => other.to_string().parse().ok(),
        };
        size(left).zip(size(right)).is_some_and(|(left, right)| left.abs_diff(right) <= 1)
    }
}

fn json(text: &str) -> Json {
    Json::parse(text.replace('⏎', "\n")).unwrap_or_else(|_| panic!("{text} is not JSON"))
}

fn evidence(word: &str) -> Evidence {
    serde_json::from_value(word.into()).unwrap()
}

/// `NAME#CODE MESSAGE`, each of which may be absent.
fn rejection(text: &str) -> Rejection {
    let (head, message) = text.split_once(' ').unwrap_or((text, ""));
    let (name, code) = head.split_once('#').unwrap_or((head, ""));
    let [name, code] = [name, code].map(|text| Some(text).filter(|text| !text.is_empty()));
    let message = message.replace('⏎', "\n");
    Rejection { message, name: name.map(Into::into), code: code.map(json) }
}

impl Scenario {
    pub fn new(lines: &[&str]) -> Self {
        let steps = vec![Step::new("m".into(), json("0"), None)];
        let mut scenario = Self {
            case: Case::new("t", "x", Origin::default(), steps, Arc::default()),
            answers: Vec::new(),
            oracles: Vec::new(),
            known: Vec::new(),
            takers: Vec::new(),
            identities: Vec::new(),
            min_evidence: Evidence::None,
            large: false,
            step: 0,
        };
        let lines = lines.iter().filter(|line| !line.starts_with('#'));
        for line in lines.flat_map(|line| line.split(" ; ")) {
            let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
            match word.strip_suffix(':') {
                Some(labels) => labels.split(',').for_each(|label| scenario.answer(label, rest)),
                None => scenario.obey(word, rest),
            }
        }
        scenario
    }

    pub fn standard(&self) -> Standard<'_> {
        let Self { oracles, identities, known, min_evidence, .. } = self;
        Standard { oracles, identities, known, min_evidence: *min_evidence }
    }

    fn output(&self, text: &str) -> Json {
        let blanks = " ".repeat(if self.large { Node::LARGE } else { 0 });
        json(&text.replacen(
            ['{', '['],
            &format!("{}{blanks}", &text[..1]),
            usize::from(self.large),
        ))
    }

    /// Replaces an earlier answer of the same label to the same step.
    fn answer(&mut self, label: &str, text: &str) {
        let (text, stderr) = text.split_once(" | ").unwrap_or((text, ""));
        let (word, message) = text.split_once(' ').unwrap_or((text, "why"));
        let outcome = match word {
            "crash" => Outcome::Crash(message.replace('⏎', "\n")),
            "timeout" => Outcome::Timeout(message.into()),
            "unsupported" => Outcome::Unsupported(message.into()),
            "limit" => Outcome::Limit(message.into()),
            "skipped" => Outcome::Skipped(message.into()),
            _ if word.starts_with('!') => Outcome::Rejection(Box::new(rejection(&text[1..]))),
            _ => Outcome::Output(self.output(text)),
        };
        let (id, producer) = label.split_once('<').map_or((label, None), |it| (it.0, Some(it.1)));
        let mut answer = Answer::new(id.into(), self.step, outcome);
        answer.producer = producer.map(Into::into);
        answer.detail_mut().stderr = Some(stderr.into());
        let key = |it: &Answer| (it.implementation.clone(), it.step, it.producer.clone());
        self.answers.retain(|old| key(old) != key(&answer));
        self.answers.push(answer);
        self.answers.sort_by_key(key);
    }

    fn obey(&mut self, word: &str, rest: &str) {
        let words = Vec::from_iter(rest.split(' '));
        let names = Vec::from_iter(words.iter().map(|word| Name::from(*word)));
        let identity = |id: &Name| Identity { id: id.clone(), ..Identity::default() };
        match word {
            "subset" => self.rules().mode = MatchMode::Subset,
            "bytes" => self.rules().mode = MatchMode::Bytes,
            "ignore" => self.rules().ignore.extend(words.iter().map(|it| it.parse().unwrap())),
            "fields" => self.rules().fields.extend(words.iter().map(|it| it.parse().unwrap())),
            "lenient" => self.rules().normalise.push(Normalise {
                at: words[0].parse().unwrap(),
                when: Vec::from_iter(words.get(1).map(|key| (key.to_string(), Value::Bool(true)))),
                with: Arc::new(Lenient),
            }),
            "large" => self.large = true,
            "intended" => self.case.parity = Parity::Intended,
            "best-effort" => self.case.parity = Parity::BestEffort,
            "cross" => self.case.cross = true,
            "skip-case" => self.case.skip = Some(rest.into()),
            "only" => self.case.implementations = Some(names.into()),
            "skip" => self.case.exemptions.push(Exemption {
                reason: String::new(),
                implementations: (words.len() > 1).then(|| names[1..].into()),
                field: Some(words[0].parse().unwrap()),
            }),
            "step" => self.turn_to(words[0], &words[1..]),
            "expect" => self.expect(rest),
            "evidence" => self.case.steps[self.step].evidence = evidence(rest),
            "min-evidence" => self.min_evidence = evidence(rest),
            "oracles" => self.oracles = names,
            "baseline" => self.identities.push(Identity { baseline: true, ..identity(&names[0]) }),
            "recorded" => {
                self.identities.push(Identity { recorded: Some("".into()), ..identity(&names[0]) })
            }
            "lists" => {
                let methods = Some(vec![words[1].into()]);
                self.identities.push(Identity { methods, ..identity(&names[0]) })
            }
            "plain" => self.identities.extend(names.iter().map(identity)),
            "versions" => self.identities.extend(
                names
                    .iter()
                    .map(|id| Identity { version_of: Some(id[..1].into()), ..identity(id) }),
            ),
            "foretell" => self.takers = names,
            "record" => self.record(),
            "flaky" => self.known.iter_mut().for_each(|entry| entry.flaky = true),
            "other-timeout" => self.known.iter_mut().for_each(|entry| entry.other_timeout = true),
            "misname" => self.known.iter_mut().for_each(|entry| entry.step = rest.into()),
            "forget" => self.known.retain(|entry| !names.contains(&entry.implementation)),
            "without" => self.answers.retain(|it| !words.contains(&&*label(it))),
            "unreached" => {
                self.answers.retain(|it| it.step < self.step || it.implementation != rest)
            }
            _ => panic!("no scenario says `{word}`"),
        }
    }

    fn rules(&mut self) -> &mut Rules {
        Arc::make_mut(&mut self.case.rules)
    }

    /// To the step of this name, which is added if it is new.
    fn turn_to(&mut self, name: &str, uses: &[&str]) {
        let steps = &mut self.case.steps;
        steps.retain(|step| !step.name.is_empty());
        let place = |steps: &[Step], name: &str| steps.iter().position(|step| step.name == name);
        self.step = place(steps, name).unwrap_or_else(|| {
            let from = uses.iter().map(|used| format!(r#"{{"$from":"{used}"}}"#));
            let input = json(&format!("[{}]", Vec::from_iter(from).join(",")));
            let uses = uses.iter().map(|used| place(steps, used).unwrap()).collect();
            steps.push(Step { name: name.into(), uses, ..Step::new(name.into(), input, None) });
            steps.len() - 1
        });
    }

    fn expect(&mut self, text: &str) {
        let choice = |text: &str| match text.strip_prefix('!').map(rejection) {
            Some(Rejection { name, code, .. }) => Expectation::Rejection { name, code },
            None => Expectation::Output(self.output(text)),
        };
        self.case.steps[self.step].expected = match text.contains(" or ") {
            true => Expectation::any(text.split(" or ").map(choice)),
            false => Some(choice(text)),
        };
    }

    /// As `--record-known` would.
    fn record(&mut self) {
        let (added, dropped) = amendments(&self.case, &self.answers, &self.standard());
        let kept = self.known.iter().filter(|entry| !dropped.contains(entry)).cloned();
        let added = added.into_iter().map(|entry| Divergence { reason: "why".into(), ..entry });
        self.known = kept.chain(added).collect();
    }
}

/// `a`, or `a<b` for a reading.
pub fn label(answer: &Answer) -> String {
    answer.label().replace(" reading ", "<")
}

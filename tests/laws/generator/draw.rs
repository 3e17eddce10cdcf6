//! The chances. They are set so that answers often agree, and wrong ones often agree too.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use super::world::{
    Case, Corpus, Expected, Implementation, LEAVES, Reply, Skip, Step, Suite, World, remove,
};

const CORPORA: usize = 14;
const CASES: usize = 6;
const TAGS: [&str; 4] = ["red", "green", "blue", "rare"];
const FIELDS: [&str; 6] = ["/x", "/y", "/n", "/n/p", "/near", "/hex"];
const NORMALISERS: [(&str, &str); 3] = [
    ("/hex", "'hex'"),
    ("/list", "'unordered'"),
    // Under it 10 is 11, and 11 is 12, but 10 is not 12.
    ("/near", "{ as = 'tolerance', absolute = 1 }"),
];

pub fn percent(rng: &mut Rng, chance: u8) -> bool {
    rng.u8(..100) < chance
}

fn pick<T: Clone>(rng: &mut Rng, among: &[T]) -> T {
    among[rng.usize(..among.len())].clone()
}

fn some<T: Clone>(rng: &mut Rng, among: &[T], chance: u8) -> Vec<T> {
    among.iter().filter(|_| percent(rng, chance)).cloned().collect()
}

/// What a whole project has or lacks also comes round with the seed, so a few seeds have it all.
fn turn(rng: &mut Rng, seed: u64, period: u64, phase: u64) -> bool {
    seed % period == phase || percent(rng, 10)
}

pub fn world(seed: u64, rng: &mut Rng) -> World {
    let implementations = implementations(seed, rng);
    let ids = Vec::from_iter(implementations.iter().flat_map(Implementation::ids));
    let entries = Vec::from_iter(implementations.iter().map(|it| it.id.clone()));
    let corpora = Vec::from_iter((0..CORPORA).map(|index| corpus(rng, index, &ids, &entries)));
    let cases = Vec::from_iter(corpora.iter().flat_map(|it| &it.cases).map(|it| it.id.clone()));
    let names = [ids, entries].concat();
    let skips = (0..12).map(|_| skip(rng, &cases, &names)).collect();
    let suite = Suite {
        input: turn(rng, seed, 4, 3),
        drops_expected: seed % 8 == 4,
        limited: turn(rng, seed, 2, 1),
        min_evidence: turn(rng, seed, 3, 2).then(|| pick(rng, &["vertical", "absolute"])),
        ignore_tests: some(rng, &cases, 2),
    };
    World {
        implementations,
        corpora,
        skips,
        suite,
        known: Vec::new(),
        recording: String::new(),
        drifted: BTreeSet::new(),
        merge: json!({}),
        faults: BTreeMap::new(),
        launcher: Vec::new(),
        recheck: 0,
    }
}

/// The first two are always under test.
fn implementations(seed: u64, rng: &mut Rng) -> Vec<Implementation> {
    let mut all = Vec::from_iter(["a", "b", "c", "d"].map(|id| Implementation {
        id: id.to_owned(),
        optional: percent(rng, 20),
        own_list: percent(rng, 30),
        lacks_methods: percent(rng, 30),
        workers: 1,
        ..Implementation::default()
    }));
    all[1].matrix = turn(rng, seed, 3, 1);
    all[3].baseline = turn(rng, seed, 5, 1) || seed % 5 == 3;
    all[3].optional &= !all[3].baseline;
    if turn(rng, seed, 4, 2) {
        all[rng.usize(2..4)].recorded = true;
    }
    if seed % 4 != 3 {
        all[pick(rng, &[0, 2])].oracle = true;
        all[1].oracle = turn(rng, seed, 6, 2);
    }
    rng.shuffle(&mut all);
    all
}

fn corpus(rng: &mut Rng, index: usize, ids: &[String], entries: &[String]) -> Corpus {
    let (name, mode) =
        (format!("c{index:02}"), pick(rng, &["exact", "exact", "subset", "subset", "bytes"]));
    let chance = if mode == "bytes" { 0 } else { 50 };
    let (has_fields, prefers_marks) = (percent(rng, chance), percent(rng, 12));
    let cases = (0..).map(|_| case(rng, ids, entries));
    let cases = cases.filter(|case| !prefers_marks || case.fits_marks()).take(CASES);
    let cases = cases.enumerate().map(|(at, case)| named(case, format!("{name}/{at}"))).collect();
    Corpus {
        ignore: some(rng, &["/y", "**/q", "/n", "/x"], chance / 4),
        normalize: some(rng, &NORMALISERS, chance),
        fields: some(rng, &FIELDS, if has_fields { 45 } else { 0 }),
        evidence: percent(rng, 20).then(|| pick(rng, &["none", "horizontal", "vertical"])),
        prefers_marks,
        cases,
        name,
        mode,
    }
}

fn named(mut case: Case, id: String) -> Case {
    for (index, step) in case.steps.iter_mut().enumerate() {
        step.method += &format!(".{}.{index}", id.replace('/', "."));
    }
    Case { id, ..case }
}

fn case(rng: &mut Rng, ids: &[String], entries: &[String]) -> Case {
    let count = pick(rng, &[1, 1, 1, 1, 1, 1, 2, 2, 3]);
    let cross = count > 1 && percent(rng, 30);
    let steps = (0..count).map(|index| {
        let is_last = index + 1 == count;
        let mut step = step(rng, ids, !is_last);
        step.method = if percent(rng, 6) { "rare" } else { "common" }.to_owned();
        if count > 1 {
            step.name = format!("s{index}");
        }
        if index > 0 && (cross && is_last || percent(rng, 70)) {
            let earlier = format!("s{}", index - 1);
            step.input = match rng.bool() {
                true => json!({"$from": earlier}),
                false => json!({"w": {"$from": earlier + "/w"}}),
            };
        }
        if cross && !is_last {
            (step.expected, step.must_accept, step.recorded_by) = (None, false, false);
        }
        step
    });
    let steps = steps.collect();
    let parity = match rng.u8(..40) {
        0 => "unsupported",
        1..5 => "best-effort",
        5..11 => "intended",
        _ => "required",
    };
    let listed = Some(some(rng, entries, 60)).filter(|it| !it.is_empty() && percent(rng, 35));
    let tags = some(rng, &TAGS, 12).into_iter().map(Into::into).collect();
    let (id, skip) = (String::new(), percent(rng, 2));
    Case { id, tags, parity, skip, implementations: listed, cross, steps }
}

fn step(rng: &mut Rng, ids: &[String], consumed: bool) -> Step {
    let mut truth = output(rng, consumed);
    if !consumed && percent(rng, 4) {
        truth = pick(rng, &[json!(1), json!([]), json!(null), json!({})]);
    }
    let variants = [vary(rng, &truth), vary(rng, &truth)];
    let mut partial = truth.clone();
    remove(&mut partial, pick(rng, &["/x", "/y", "/n", "/n/p", "/near", "/w"]));
    let expected = match rng.u8(..20) {
        0..8 => None,
        8..12 => Some(Expected::Output(truth.clone())),
        12..15 => Some(Expected::Output(partial)),
        15 => Some(Expected::Output(variants[0].clone())),
        16 | 17 => Some(Expected::Rejection(rng.bool().then_some("bad"))),
        _ => {
            let outputs = [truth.clone(), variants[0].clone(), partial];
            let outputs = outputs[..rng.usize(1..=3)].to_vec();
            Some(Expected::Any { outputs, or_rejection: rng.bool() })
        }
    };
    let rejects = matches!(expected, Some(Expected::Rejection(_))) || percent(rng, 4);
    let usual = if rejects { Reply::Rejection("bad") } else { Reply::Output(truth.clone()) };
    let dissent = pick(rng, &[0, 20, 40, 70]);
    let reply = |rng: &mut Rng| match rng.u8(..24) {
        _ if !percent(rng, dissent) => usual.clone(),
        0..9 => Reply::Output(variants[0].clone()),
        9..13 => Reply::Output(variants[1].clone()),
        13..16 => Reply::Output(vary(rng, &variants[0])),
        16 => Reply::Costly(truth.clone()),
        17 => Reply::Rejection("bad"),
        18 | 19 => Reply::Rejection("worse"),
        20 | 21 => Reply::Unsupported,
        22 => Reply::Limit,
        _ => Reply::Crash,
    };
    let replies = ids.iter().map(|id| (id.clone(), [reply(rng), reply(rng)])).collect();
    let input = pick(rng, &[json!({}), json!({"options": {"fold": 0, "own": 1}})]);
    let recorded_by = !matches!(expected, None | Some(Expected::Any { .. })) && percent(rng, 20);
    let (name, method, must_accept) =
        (String::new(), String::new(), expected.is_none() && dissent == 40);
    Step { name, method, input, expected, must_accept, recorded_by, replies }
}

fn output(rng: &mut Rng, consumed: bool) -> Value {
    let mut output = if consumed { json!({"w": 0}) } else { json!({}) };
    let chance = pick(rng, &[20, 50, 80]);
    for leaf in some(rng, &LEAVES, chance) {
        draw_leaf(rng, &mut output, leaf);
    }
    output
}

fn draw_leaf(rng: &mut Rng, output: &mut Value, leaf: &str) {
    let values = match leaf {
        "/hex" => [json!("ab"), json!("AB"), json!("cd")],
        "/near" => [json!(10), json!(11), json!(12)],
        "/list" => [json!([1, 2]), json!([2, 1]), json!([1, 3])],
        _ => [json!(1), json!(1.0), json!(2)],
    };
    *leaf.split('/').skip(1).fold(output, |value, key| &mut value[key]) = pick(rng, &values);
}

/// With one or two values drawn again, added or left out.
fn vary(rng: &mut Rng, output: &Value) -> Value {
    let mut output = if output.is_object() { output.clone() } else { json!({}) };
    for _ in 0..rng.u8(1..=2) {
        let leaf = pick(rng, &LEAVES);
        match rng.u8(..10) {
            0 | 1 => remove(&mut output, leaf),
            2 => remove(&mut output, pick(rng, &["/n", "/w"])),
            3 if output.get("w").is_some() => output["w"] = json!(1),
            _ => draw_leaf(rng, &mut output, leaf),
        }
    }
    output
}

fn skip(rng: &mut Rng, cases: &[String], names: &[String]) -> Skip {
    let field = percent(rng, 65).then(|| pick(rng, &FIELDS).to_owned());
    let on = percent(rng, 85).then(|| pick(rng, names));
    let tags = Vec::from_iter(percent(rng, 15).then(|| pick(rng, &TAGS).to_owned()));
    let chance = match (tags.is_empty(), field.is_some()) {
        (true, true) => 5,
        (true, false) => 3,
        (false, true) => return Skip { tests: Vec::new(), tags, on, field },
        (false, false) => 30,
    };
    let mut tests = some(rng, cases, chance);
    tests.push(pick(rng, cases));
    Skip { tests, tags, on, field }
}

/// Keeps some of the entries, makes a few flaky, and changes answers so that a few are stale.
pub fn age(world: &mut World, entries: Vec<Value>, rng: &mut Rng) {
    for mut entry in entries {
        let is_live = world.implementation(entry["implementation"].as_str().unwrap()).is_live();
        if is_live && percent(rng, 60) {
            if percent(rng, 15) {
                entry["flaky"] = json!(true);
            }
            world.known.push(entry);
        }
    }
    let (ids, mut drifted) = (world.ids(), BTreeSet::new());
    for case in world.cases_mut() {
        if percent(rng, 12) {
            let step = rng.choice(&mut case.steps).unwrap();
            let other = step.replies[&pick(rng, &ids)].clone();
            step.replies.insert(pick(rng, &ids), other);
            drifted.insert(case.id.clone());
        }
    }
    if let Some(mended) = mend_one(world) {
        drifted.insert(mended);
    }
    world.drifted = drifted;
}

/// Makes right the first known answer to a plain case, and gives that case's id.
fn mend_one(world: &mut World) -> Option<String> {
    let known = world.known.clone();
    world.cases_mut().find_map(|case| {
        let entry = known.iter().find(|it| it["case"] == *case.id && it["flaky"] != true)?;
        let [step] = &mut case.steps[..] else { return None };
        let Some(Expected::Output(right)) = step.expected.clone() else { return None };
        step.always(entry["implementation"].as_str()?, Reply::Output(right));
        Some(case.id.clone())
    })
}

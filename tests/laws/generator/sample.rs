//! A seed's world, with the known divergences and the recording that an earlier run left it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use fastrand::Rng;

use super::draw;
use super::report::Report;
use super::world::World;

/// What CI tries.
const USUAL_SEEDS: Range<u64> = 1..4;

pub struct Sample {
    pub world: World,
    /// Of a plain run.
    pub report: Report,
}

/// `LAW_SEEDS` is a count, or a range such as `40..41`.
pub fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("LAW_SEEDS") else { return USUAL_SEEDS };
    let (start, end) = text.split_once("..").unwrap_or(("0", &text));
    let [start, end] = [start, end].map(|it| it.parse().expect("LAW_SEEDS is N or FROM..TO"));
    start..end
}

impl Sample {
    /// All the laws share a sample, which costs two runs to make.
    pub fn of(seed: u64) -> Arc<Self> {
        type Slot = Arc<OnceLock<Arc<Sample>>>;
        const KEPT: usize = 200;
        static MADE: Mutex<BTreeMap<u64, Slot>> = Mutex::new(BTreeMap::new());
        let slot = match &mut *MADE.lock().unwrap() {
            made if made.len() < KEPT => made.entry(seed).or_default().clone(),
            made => made.get(&seed).cloned().unwrap_or_default(),
        };
        slot.get_or_init(|| Arc::new(Self::new(seed))).clone()
    }

    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut world = draw::world(seed, &mut rng);
        let earlier = world.live().project();
        world.recording = Report::of(&earlier, &["--record-known", "--reason", "drawn"]).text;
        let entries = world.read_known(&earlier);
        draw::age(&mut world, entries, &mut rng);
        Self { report: world.run(&[]), world }
    }
}

/// As a project's files or its report spell them.
const FEATURES: &str = r#"match = "exact"|match = "subset"|match = "bytes"|ignore = |fields = |
    'hex'|'unordered'|'tolerance'|evidence = "none"|tags = |field = |implementations = |
    oracle = true|baseline = true|recorded = |matrix.v|optional = |known_divergences = |
    input = |max_steps|min_evidence = |ignore_tests|"expected_any"|
    "must_accept"|"expected_error"|"recorded_by"|"$from"|"cross"|"skip"|"intended"|"best-effort"|
    "flaky"|"against"|"producer"|it now passes|the baseline gives|"kind":"limit"|
    "status":"passed"|"status":"known"|"status":"warned"|"status":"crashed"|"status":"ignored"|
    "status":"unsupported"|"status":"unverified"|"kind":"oracle"|"kind":"oracles-disagree"|
    "kind":"baseline"|"kind":"minority"|"kind":"tie"|"kind":"incomplete"|"choice":2|
    either = "#;

#[test]
fn the_usual_seeds_draw_every_feature() {
    let mut text = String::new();
    for sample in USUAL_SEEDS.map(Sample::of) {
        text.extend([&*sample.world.config(), &sample.report.text]);
        text.extend(sample.world.corpora.iter().map(|corpus| corpus.text()));
        text.extend(sample.world.known.iter().map(ToString::to_string));
    }
    let missing = FEATURES.split('|').map(str::trim_start).filter(|word| !text.contains(word));
    assert_eq!(Vec::from_iter(missing), [""; 0]);
}

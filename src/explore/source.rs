//! Where a target's inputs come from. Each depends on the seed, on its number, and on the pool as
//! the earlier inputs left it.

use std::collections::HashSet;
use std::ops::Range;

use fastrand::Rng;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::asker::Sample;
use super::dictionary::Dictionary;
use super::generate::{self, below, one_in, pick};
use super::generator::Generator;
use super::grammar::Grammar;
use super::input_pool::InputPool;
use super::mutate::{self, Material};
use super::targets::Target;
use crate::config::Config;
use crate::config::fuzz::{Schema, Spelling};
use crate::host::Stop;
use crate::json::{Json, Value};
use crate::model::{Diagnostic, Problems};

/// A generator is given the sizes from 0 to this, in turn.
pub const MAX_SIZE: usize = 100;
/// How often a change that the schema refuses, or an input that was made before, is tried again.
const ATTEMPTS: usize = 16;
const MAX_REMEMBERED: usize = 1 << 20;

pub struct Source {
    /// What every input, and every shrunk one, stays within.
    pub schema: Schema,
    pub dictionary: Dictionary,
    /// Whether the cases say what type each key has, for want of an `input` that does.
    is_inferred: bool,
    /// The cases to mutate. With none, inputs are made from the schema.
    examples: Vec<Value>,
    /// With the place of its text in an input.
    grammar: Option<(Grammar, Vec<String>)>,
    generator: Option<Generator>,
    seed: u64,
    made: HashSet<u64>,
}

impl Source {
    pub fn new(config: &Config, target: &Target, seed: u64, stop: &Stop) -> Result<Self, Problems> {
        let fuzz = &target.fuzz;
        let schema_for = |examples: &[Value]| {
            fuzz.input.clone().unwrap_or_else(|| Schema::infer(&Vec::from_iter(examples)))
        };
        let mut source = Self {
            schema: schema_for(&target.examples),
            dictionary: Dictionary::default(),
            is_inferred: fuzz.input.is_none(),
            examples: Vec::new(),
            grammar: None,
            generator: None,
            seed,
            made: HashSet::new(),
        };
        if let Some(argv) = &fuzz.generator {
            source.generator = Some(Generator::start(config, argv, fuzz.method(), stop)?);
            let samples = source.samples(0..MAX_SIZE + 1, &mut InputPool::default())?;
            let inputs = samples.iter().map(|sample| sample.input.node().to_value());
            source.schema = schema_for(&inputs.collect::<Vec<_>>());
            return Ok(source);
        }
        if fuzz.mutates() {
            source.examples = target.examples.clone();
            source.examples.retain(|example| source.schema.admits(example));
        } else {
            source.schema = source.schema.as_generated();
        }
        if let Some(wanted) = &fuzz.grammar {
            let place = wanted.field.segments().to_vec();
            source.grammar = Some((Grammar::load(&config.root, wanted)?, place));
            source.start_from_grammar(target)?;
        }
        if fuzz.mutates() && source.examples.is_empty() {
            let cause = format!("`{}` has no case of one step to mutate", fuzz.method());
            let hint =
                "write a vector for it that fits any `input`, or generate from `input` alone";
            return Err(Diagnostic::error(cause).hint(hint).into());
        }
        source.dictionary = Dictionary::of(&source.examples);
        Ok(source)
    }

    /// Checks that the grammar's texts fit into inputs. With no case and no schema, they are the cases.
    fn start_from_grammar(&mut self, target: &Target) -> Result<(), Diagnostic> {
        let mut rng = Rng::with_seed(0);
        let is_alone = self.is_inferred && self.examples.is_empty();
        let drawn = (0..100).filter_map(|_| {
            let base = if is_alone { Value::Null } else { self.original(&mut rng) };
            self.with_drawn_text(&mut rng, base)
        });
        let drawn = Vec::from_iter(drawn);
        if drawn.is_empty() {
            let cause =
                format!("no text of the grammar of `{}` fits into an input", target.fuzz.id);
            let hint = "its `field` must name a string of the input, such as \"/text\"";
            return Err(Diagnostic::error(cause).hint(hint));
        }
        if is_alone {
            self.schema = Schema::infer(&Vec::from_iter(&drawn));
            // Texts that happen to look like hex are still the grammar's own.
            self.schema.forget_spelling();
            self.examples = drawn;
        }
        Ok(())
    }

    pub fn admits(&self, input: &Value) -> bool {
        self.schema.admits(input) && (!self.is_inferred || self.dictionary.keeps_types(input))
    }

    /// The inputs with these numbers; fewer if the run is stopped.
    pub fn samples(
        &mut self,
        numbers: Range<usize>,
        pool: &mut InputPool,
    ) -> Result<Vec<Sample>, Problems> {
        let seed = self.seed;
        let rng = |number| Rng::with_seed(xxh3_64_with_seed(&(number as u64).to_le_bytes(), seed));
        if let Some(generator) = &mut self.generator {
            // Seeds fit in 31 bits, which every language reads exactly.
            return generator
                .generate(numbers.map(|n| (rng(n).u32(..1 << 31), n % (MAX_SIZE + 1))));
        }
        if self.made.len() > MAX_REMEMBERED {
            self.made.clear();
        }
        pool.weigh();
        let sample = |number| {
            let (mut rng, mut attempts) = (rng(number), 0);
            loop {
                let input = Json::from(&self.input(&mut rng, pool));
                attempts += 1;
                if self.made.insert(xxh3_64(input.text().as_bytes())) || attempts == ATTEMPTS {
                    return Sample::from(input);
                }
            }
        };
        Ok(numbers.map(sample).collect())
    }

    fn input(&self, rng: &mut Rng, pool: &mut InputPool) -> Value {
        let is_generated = self.examples.is_empty();
        let from_pool = !one_in(rng, if is_generated { 2 } else { 5 });
        let kept = from_pool.then(|| pool.take_turn(rng)).flatten();
        let is_fresh = is_generated && kept.is_none();
        let base = kept.unwrap_or_else(|| self.original(rng));
        let draws = self.grammar.is_some() && (is_fresh || one_in(rng, 4));
        match draws.then(|| self.with_drawn_text(rng, base.clone())).flatten() {
            Some(drawn) if one_in(rng, 3) => self.mutant(rng, drawn, pool),
            Some(drawn) => drawn,
            None if is_fresh => base,
            None => self.mutant(rng, base, pool),
        }
    }

    fn original(&self, rng: &mut Rng) -> Value {
        pick(rng, &self.examples).cloned().unwrap_or_else(|| generate::value(rng, &self.schema, 0))
    }

    /// `value` with one to three changes, often with parts of another input.
    fn mutant(&self, rng: &mut Rng, mut value: Value, pool: &InputPool) -> Value {
        let mut wanted = [1, 1, 1, 2, 2, 3][below(rng, 6)];
        for _ in 0..ATTEMPTS {
            let made;
            let donor = match rng.u32(..4) {
                0 if self.grammar.is_some() => {
                    made = self.with_drawn_text(rng, value.clone());
                    made.as_ref()
                }
                1 => pool.any(rng),
                _ if self.examples.is_empty() => {
                    made = Some(self.original(rng));
                    made.as_ref()
                }
                _ => None,
            };
            let donor = donor.or_else(|| pick(rng, &self.examples)).unwrap_or(&value);
            let (mut changed, from) =
                (value.clone(), Material { donor, dictionary: &self.dictionary });
            mutate::change(rng, &mut changed, from, &self.schema);
            if changed != value && self.admits(&changed) {
                (value, wanted) = (changed, wanted - 1);
            }
            if wanted == 0 {
                break;
            }
        }
        value
    }

    /// `input` with a text of the grammar in its field, if the schema allows that.
    fn with_drawn_text(&self, rng: &mut Rng, mut input: Value) -> Option<Value> {
        let (grammar, place) = self.grammar.as_ref()?;
        let (mut field, mut schema) = (&mut input, &self.schema);
        for key in place {
            if *field == Value::Null {
                *field = Value::Object(Vec::new());
            }
            let is_new = field.get(key).is_none();
            schema = match field {
                Value::Object(members) => {
                    members.extend(is_new.then(|| (key.as_str().into(), Value::Null)));
                    schema.member(&key.as_str().into())
                }
                _ => schema.item(),
            };
            field = field.get_mut(key)?;
        }
        let text = grammar.draw(rng);
        let is_hex = schema.format == Some(Spelling::Hex);
        *field = Value::string(if is_hex { hex::encode(text) } else { text });
        self.admits(&input).then_some(input)
    }

    pub fn generator(&mut self) -> Option<&mut Generator> {
        self.generator.as_mut()
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.examples.len() {
            _ if self.generator.is_some() => f.write_str("its generator"),
            _ if self.grammar.is_some() => f.write_str("its grammar, and mutations"),
            0 => f.write_str("its schema"),
            count => write!(f, "mutations of {count} of its cases"),
        }
    }
}

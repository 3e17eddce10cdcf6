//! Where a target's inputs come from. Each depends on the seed and on its number, and nothing else.

use std::ops::Range;

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::asker::Sample;
use super::generator::Generator;
use super::{Target, generate, mutate};
use crate::config::Config;
use crate::config::fuzz::Schema;
use crate::host::Stop;
use crate::json::{Json, Value};
use crate::model::{Diagnostic, Problems};

/// A generator is given the sizes from 0 to this, in turn.
pub const MAX_SIZE: usize = 100;

pub struct Source {
    /// What every input, and every shrunk one, stays within.
    pub schema: Schema,
    seed: u64,
    maker: Maker,
}

enum Maker {
    Schema,
    Mutation(Vec<Value>),
    Generator(Box<Generator>),
}

impl Source {
    pub fn new(config: &Config, target: &Target, seed: u64, stop: &Stop) -> Result<Self, Problems> {
        let fuzz = &target.fuzz;
        let schema_for = |examples: &[Value]| {
            fuzz.input.clone().unwrap_or_else(|| Schema::infer(&Vec::from_iter(examples)))
        };
        if let Some(argv) = &fuzz.generator {
            let generator = Generator::start(config, argv, fuzz.method(), stop)?;
            let maker = Maker::Generator(generator.into());
            let mut source = Self { schema: Schema::default(), seed, maker };
            let samples = source.samples(0..MAX_SIZE + 1)?;
            let inputs = samples.iter().map(|sample| sample.input.node().to_value());
            source.schema = schema_for(&inputs.collect::<Vec<_>>());
            return Ok(source);
        }
        let schema = schema_for(&target.examples);
        if !fuzz.mutates() {
            return Ok(Self { schema, seed, maker: Maker::Schema });
        }
        let examples = Vec::from_iter(target.examples.iter().filter(|e| schema.admits(e)).cloned());
        if examples.is_empty() {
            let cause = format!("`{}` has no case of one step to mutate", fuzz.method());
            let hint =
                "write a vector for it that fits any `input`, or generate from `input` alone";
            return Err(Diagnostic::error(cause).hint(hint).into());
        }
        Ok(Self { schema, seed, maker: Maker::Mutation(examples) })
    }

    pub fn samples(&mut self, numbers: Range<usize>) -> Result<Vec<Sample>, Problems> {
        let (seed, schema) = (self.seed, &self.schema);
        let rng = |number| Rng::with_seed(xxh3_64_with_seed(&(number as u64).to_le_bytes(), seed));
        let sample = |value: Value| Sample::from(Json::from(&value));
        Ok(match &mut self.maker {
            Maker::Schema => {
                numbers.map(|n| sample(generate::value(&mut rng(n), schema, 0))).collect()
            }
            Maker::Mutation(examples) => {
                numbers.map(|n| sample(mutate::mutant(&mut rng(n), examples, schema))).collect()
            }
            // Seeds fit in 31 bits, which every language reads exactly.
            Maker::Generator(generator) => {
                generator.generate(numbers.map(|n| (rng(n).u32(..1 << 31), n % (MAX_SIZE + 1))))?
            }
        })
    }

    pub fn generator(&mut self) -> Option<&mut Generator> {
        match &mut self.maker {
            Maker::Generator(generator) => Some(generator),
            _ => None,
        }
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.maker {
            Maker::Schema => f.write_str("its schema"),
            Maker::Mutation(examples) => write!(f, "mutations of {} of its cases", examples.len()),
            Maker::Generator(_) => f.write_str("its generator"),
        }
    }
}

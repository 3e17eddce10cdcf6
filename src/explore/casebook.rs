//! The findings so far, and which failing inputs they account for.
//!
//! A shrunk input holds nothing that it does not need. So it accounts for a later input that has
//! the same lead and all of its ingredients. Any other may have a cause of its own.

use super::discovery::{Discovery, Novelty};
use super::ingredients::Ingredients;
use super::lead::Lead;
use super::shrink::Failure;

#[derive(Default)]
pub struct Casebook {
    pub findings: Vec<Discovery>,
    files: Vec<File>,
}

/// What is known of one lead.
struct File {
    lead: Lead,
    /// Shrunk and recorded inputs, each with the index of its finding.
    inputs: Vec<(Ingredients, usize)>,
    /// The finding that the last shrinking ended in.
    last: usize,
    /// How many inputs were shrunk to a new finding, how many in vain, and how many as variants.
    fruitful: usize,
    fruitless: u32,
    variants: usize,
    /// So many more inputs are put down to the last finding, unshrunk.
    pause: usize,
}

pub enum Account {
    /// The index of a finding.
    By(usize),
    /// A finding accounts for it, but the user wants it looked into.
    Variant,
    None,
}

impl Casebook {
    fn file(&self, lead: &Lead) -> Option<usize> {
        self.files.iter().position(|file| file.lead.is_like(lead))
    }

    pub fn account(&mut self, lead: &Lead, input: &Ingredients, variants: usize) -> Account {
        let Some(index) = self.file(lead) else { return Account::None };
        let file = &mut self.files[index];
        let found = file.inputs.iter().find(|(needed, _)| input.includes(needed));
        let is_unstable = matches!(self.findings[file.last].novelty, Novelty::Unstable(_));
        let found = found.map(|(_, finding)| *finding);
        let found = found.or((lead.is_costly() || is_unstable).then_some(file.last));
        match found {
            Some(_) if file.variants < variants && !lead.is_hang() => {
                file.variants += 1;
                Account::Variant
            }
            Some(finding) => Account::By(finding),
            None if file.pause > 0 => {
                file.pause -= 1;
                Account::By(file.last)
            }
            None => Account::None,
        }
    }

    pub fn with_same_input(&self, failure: &Failure) -> Option<usize> {
        let input = failure.input().node().to_value();
        self.findings.iter().position(|old| old.input().node().to_value() == input)
    }

    /// The finding with the same cause as a shrunk failure. A recorded case is not shrunk, so it is
    /// enough that it holds all that the failure needs.
    pub fn with_same_cause(&self, failure: &Failure) -> Option<usize> {
        let needed = Ingredients::of(failure.input());
        self.with_same_input(failure).or_else(|| {
            let mut inputs = self.files[self.file(&failure.lead)?].inputs.iter();
            let alike = inputs.find(|(old, _)| old.includes(&needed) || needed.includes(old));
            alike.map(|(_, finding)| *finding)
        })
    }

    pub fn with_same_lead(&self, lead: &Lead) -> Option<usize> {
        self.file(lead).map(|index| self.files[index].last)
    }

    /// Adds a finding, which accounts for each of its own leads, and gives its index.
    pub fn add(&mut self, finding: Discovery) -> usize {
        let (index, input) = (self.findings.len(), Ingredients::of(finding.input()));
        for lead in Lead::all(&finding.result, &input) {
            self.note(&lead, input.clone(), index);
        }
        self.findings.push(finding);
        index
    }

    /// Notes that a finding accounts for inputs with this lead and these ingredients.
    pub fn note(&mut self, lead: &Lead, input: Ingredients, finding: usize) {
        let file = self.open(lead, finding);
        if !file.inputs.iter().any(|(old, _)| input.includes(old)) {
            file.inputs.push((input, finding));
        }
    }

    /// Notes where shrinking an input with this lead ended. The less that pays, the more rarely it is
    /// done again, but never not at all.
    pub fn note_shrinking(&mut self, lead: &Lead, finding: usize, is_new: bool) {
        let file = self.open(lead, finding);
        file.last = finding;
        file.fruitful += usize::from(is_new);
        file.fruitless += u32::from(!is_new);
        file.pause =
            4_usize.saturating_pow(file.fruitless).saturating_add(file.fruitful.pow(2) / 4) - 1;
    }

    fn open(&mut self, lead: &Lead, last: usize) -> &mut File {
        let index = self.file(lead).unwrap_or_else(|| {
            let (lead, inputs) = (lead.clone(), Vec::new());
            self.files.push(File {
                lead,
                inputs,
                last,
                fruitful: 0,
                fruitless: 0,
                variants: 0,
                pause: 0,
            });
            self.files.len() - 1
        });
        &mut self.files[index]
    }
}

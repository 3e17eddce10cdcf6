//! Which cases a suite and the command line select, and what the suite changes in them.

use super::patterns::{Patterns, Sets, Skips};
use super::{Config, Suite};
use crate::json::Kind;
use crate::model::{Case, Diagnostic, Exemption, Selection, Shard, Slot, Step};

/// Decides case by case, in corpus order.
pub struct Selector {
    suite: Suite,
    allow: Option<Patterns>,
    ignore: Patterns,
    skips: Skips,
    /// What each of the `skips` exempts.
    exemptions: Vec<Exemption>,
    filter: Option<Patterns>,
    tags: Vec<(String, bool)>,
    shard: Option<Shard>,
    /// How many cases have been dealt to the shards.
    pub filtered: usize,
}

impl Selector {
    pub fn new(
        config: &Config,
        suite: &Suite,
        selection: &Selection,
        shard: Option<Shard>,
    ) -> Self {
        let sets = Sets::new(&config.sets);
        let exemptions = config.skipped_tests().map(|skip| Exemption {
            reason: skip.desc.clone(),
            implementations: skip.implementations.as_deref().map(Into::into),
            field: skip.field.clone(),
        });
        Self {
            suite: suite.clone(),
            allow: suite.allow_tests.as_ref().map(|patterns| Patterns::new(patterns, &sets)),
            ignore: Patterns::new(suite.ignore_tests.as_deref().unwrap_or_default(), &sets),
            skips: Skips::new(config.skipped_tests(), &sets),
            exemptions: exemptions.collect(),
            filter: (!selection.filter.is_empty()).then(|| Patterns::new(&selection.filter, &sets)),
            tags: selection.tags.iter().map(|tag| (tag.clone(), false)).collect(),
            shard,
            filtered: 0,
        }
    }

    /// Tells the selector of an id ahead of time, since a pattern that is an id selects only itself.
    pub fn notice(&mut self, id: &str) {
        self.skips.notice(id);
        for patterns in self.allow.iter_mut().chain(&mut self.filter).chain([&mut self.ignore]) {
            patterns.notice(id);
        }
    }

    pub fn has_patterns(&self) -> bool {
        let (suite, skips) = (&self.suite, &self.exemptions);
        self.filter.is_some()
            || suite.allow_tests.is_some()
            || suite.ignore_tests.is_some()
            || !skips.is_empty()
    }

    /// Whether the suite's `allow_tests` has room for the case.
    pub fn in_suite(&mut self, case: &Case) -> bool {
        self.allow.as_mut().is_none_or(|allow| allow.matches(case))
    }

    /// Whether `allow_tests` and the filter would let a case with this id through, if there were one.
    pub fn would_select(&self, id: &str) -> bool {
        self.allow.iter().chain(&self.filter).all(|patterns| patterns.would_match(id))
    }

    /// Whether it may take a few cases of a file, and leave the rest.
    pub fn narrows(&self) -> bool {
        self.allow.is_some()
            || self.filter.is_some()
            || !self.tags.is_empty()
            || self.shard.is_some()
    }

    /// Whether the filter and the tags let the case through.
    pub fn in_filter(&mut self, case: &Case) -> bool {
        let tagged = self
            .tags
            .iter_mut()
            .filter(|(tag, _)| case.tags.contains(tag))
            .map(|(_, seen)| *seen = true);
        let tagged = tagged.count() > 0 || self.tags.is_empty();
        self.filter.as_mut().is_none_or(|filter| filter.matches(case)) && tagged
    }

    /// Deals the next case that passed the filter to a shard, and says whether that is ours.
    pub fn in_shard(&mut self) -> bool {
        self.filtered += 1;
        self.shard.is_none_or(|shard| (self.filtered - 1) % shard.count == shard.index - 1)
    }

    /// Applies the skips, and the suite's limits, input and `expected`.
    pub fn adjust(&mut self, case: &mut Case) -> Result<(), Diagnostic> {
        let tables =
            if self.exemptions.is_empty() { Vec::new() } else { self.skips.matching(case) };
        for table in tables {
            let exemption = &self.exemptions[table];
            match (&exemption.implementations, &exemption.field) {
                (None, None) => _ = case.skip.get_or_insert_with(|| exemption.reason.clone()),
                _ => case.exemptions.push(exemption.clone()),
            }
        }
        if self.ignore.matches(case) {
            case.skip.get_or_insert_with(|| format!("ignored by suite `{}`", self.suite.id));
        }
        let limits = self.suite.limits();
        case.limits.steps = case.limits.steps.into_iter().chain(limits.steps).min();
        case.limits.gas = case.limits.gas.into_iter().chain(limits.gas).min();
        if self.suite.variant().is_some() {
            self.vary(case)?;
        }
        Ok(())
    }

    fn vary(&self, case: &mut Case) -> Result<(), Diagnostic> {
        let is_object = |step: &Step| step.input.node().kind() == Kind::Object;
        if self.suite.input.is_some() && !case.steps.iter().all(is_object) {
            return Err(case.error(format!(
                "the input is not an object, so suite `{}` cannot merge its own into it",
                self.suite.id
            )));
        }
        if self.suite.allowlists == Some(false) {
            case.implementations = None;
        }
        for step in &mut case.steps {
            step.slot = Slot::None;
            if self.suite.expected == Some(false) {
                (step.expected, step.must_accept) = (None, false);
            }
            if self.suite.outcome_only {
                step.expect_only_the_outcome();
            }
            if let Some(method) = &self.suite.method {
                step.method = method.as_str().into();
            }
            if let Some(extra) = &self.suite.input {
                step.merge(&extra.0);
            }
        }
        Ok(())
    }

    /// The filters that matched no case.
    pub fn unmatched_filters(&self) -> impl Iterator<Item = &str> {
        self.filter.iter().flat_map(Patterns::unmatched)
    }

    /// A warning for each tag and each pattern of the config that matched no case. Skips serve every
    /// suite, so they are checked only when `all_files` were read.
    pub fn unmatched(&self, all_files: bool) -> Vec<Diagnostic> {
        let tags =
            self.tags.iter().filter(|(_, seen)| !seen).map(|(tag, _)| ("--tag", tag.as_str()));
        let allow =
            self.allow.iter().flat_map(Patterns::unmatched).map(|text| ("allow_tests entry", text));
        let ignore = self.ignore.unmatched().into_iter().map(|text| ("ignore_tests entry", text));
        let skips = self.skips.unmatched().filter(|_| all_files && self.allow.is_none());
        let skips = skips.map(|text| ("skip_test entry", text));
        tags.chain(allow)
            .chain(ignore)
            .chain(skips)
            .map(|(what, text)| Diagnostic::warning(format!("{what} `{text}` matches no case")))
            .collect()
    }
}

//! Whether reports add up to one whole run, and which run that is.

use std::collections::BTreeSet;

use crate::config::{Config, Implementation, Suite};
use crate::corpus::{self, Query};
use crate::model::{Diagnostic, Fault, Identity, Problems, Selection, Shard};
use crate::store::{Header, Report, StoredIdentity};

/// The run that some reports make together.
pub struct Merge {
    pub request: Query,
    /// In the config's order.
    pub identities: Vec<Identity>,
    pub faults: Vec<Fault>,
    pub warnings: Vec<Diagnostic>,
}

impl Merge {
    /// `suite` and `named` are from the command line; without them, the reports' own count.
    pub fn of(
        reports: &[Report],
        config: &Config,
        suite: Option<&str>,
        named: &[String],
    ) -> Result<Self, Problems> {
        let first = &reports[0];
        let suite = config.suite(Some(suite.unwrap_or(&first.header.suite)))?;
        refuse(reports.iter().filter_map(|report| mismatch(report, first, &suite, config)))?;

        let mut warnings = Vec::from_iter(differing_commits(reports));
        let named = match named {
            [] => reports_own(reports, config, &suite, &mut warnings)?,
            named => named.to_vec(),
        };
        let mut chosen = config.choose(&suite, &named)?;
        // As in any run, one that is optional may be absent, but then from every shard.
        chosen.retain(|entry| {
            !entry.optional.applies_here() || runs(reports, &entry.id).next().is_some()
        });
        refuse(gaps(reports, &chosen))?;
        refuse(chosen.iter().filter_map(|entry| differing_code(reports, &entry.id)))?;

        let selection = Selection { implementations: named, ..first.header.selection.clone() };
        let request = Query { suite, selection, digest: true, ..Query::default() };
        check_corpus(config, &request, first)?;
        let identities = chosen.iter().filter_map(|entry| identity(reports, entry)).collect();
        let faults = reports.iter().flat_map(|report| &report.header.faults);
        let faults = faults.filter(|fault| chosen.iter().any(|one| one.id == fault.implementation));
        Ok(Self { request, identities, faults: faults.cloned().collect(), warnings })
    }
}

fn refuse(errors: impl IntoIterator<Item = Diagnostic>) -> Result<(), Problems> {
    let errors = Vec::from_iter(errors);
    if errors.is_empty() { Ok(()) } else { Err(Problems(errors)) }
}

/// The reports that an implementation took part in, and who it was there.
fn runs<'a>(
    reports: &'a [Report],
    id: &'a str,
) -> impl Iterator<Item = (&'a Report, &'a StoredIdentity)> {
    reports.iter().filter_map(move |report| {
        Some((report, report.header.implementations.iter().find(|stored| stored.id == id)?))
    })
}

/// Why a report cannot be a part of the same run as the first.
fn mismatch(report: &Report, first: &Report, suite: &Suite, config: &Config) -> Option<Diagnostic> {
    let (header, other, ids) = (&report.header, first.path.display(), config.implementation_ids());
    let cases = |header: &Header| {
        let Selection { filter, tags, .. } = header.selection.clone();
        [filter, tags].map(BTreeSet::from_iter)
    };
    let stranger = header.implementations.iter().find(|one| !ids.contains(&one.id.as_str()));
    let cause = if !header.complete {
        let why = header.errors.first().map_or("it was cut short", String::as_str);
        format!("is of an incomplete run: {why}")
    } else if header.suite != suite.id {
        format!("is of suite `{}`, not `{}`", header.suite, suite.id)
    } else if cases(header) != cases(&first.header) {
        format!("has another --filter or --tag than {other}")
    } else if header.corpus_digest != first.header.corpus_digest && first.header.complete {
        format!("is of a different corpus than {other}")
    } else if header.shard.is_some_and(|shard| !(1..=shard.count).contains(&shard.index)) {
        "has a `shard` that is not one of its `count`".to_owned()
    } else {
        format!("has answers of `{}`, which is not in the config", stranger?.id)
    };
    Some(Diagnostic::error(cause).in_file(report.path.display()))
}

/// The `--impl` of one run that asks all that the reports' runs asked.
fn reports_own(
    reports: &[Report],
    config: &Config,
    suite: &Suite,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<String>, Diagnostic> {
    let named = |report: &Report| report.header.selection.implementations.clone();
    let ids = |named: &[String]| {
        let chosen = config.choose(suite, named)?;
        Ok::<_, Diagnostic>(BTreeSet::from_iter(chosen.iter().map(|entry| entry.id.to_string())))
    };
    let (whole, mut asked) = (ids(&[])?, BTreeSet::new());
    for report in reports {
        asked.extend(ids(&named(report))?);
    }
    let absent = Vec::from_iter(whole.difference(&asked).map(String::as_str)).join(", ");
    if !absent.is_empty() {
        let warning = Diagnostic::warning(format!("no report has the answers of {absent}"));
        warnings.push(warning.hint("with `--impl all`, that is an error"));
    }
    Ok(if reports.iter().all(|report| named(report) == named(&reports[0])) {
        named(&reports[0])
    } else if asked == whole {
        Vec::new()
    } else {
        asked.into_iter().collect()
    })
}

/// Each implementation must have answered each case exactly once. Those with the same fault
/// share an error.
fn gaps(reports: &[Report], chosen: &[Implementation]) -> Vec<Diagnostic> {
    if chosen.is_empty() {
        return vec![Diagnostic::error("no report has any answers")];
    }
    let mut gaps: Vec<(String, Vec<&str>)> = Vec::new();
    for entry in chosen {
        let own = Vec::from_iter(runs(reports, &entry.id).map(|(report, _)| report));
        let Some(cause) = gap(own) else { continue };
        match gaps.iter_mut().find(|(other, _)| *other == cause) {
            Some((_, ids)) => ids.push(&entry.id),
            None => gaps.push((cause, vec![&entry.id])),
        }
    }
    gaps.iter()
        .map(|(cause, ids)| Diagnostic::error(format!("{}: {cause}", ids.join(", "))))
        .collect()
}

fn gap(mut reports: Vec<&Report>) -> Option<String> {
    let shard = |report: &Report| report.header.shard.unwrap_or(Shard { index: 1, count: 1 });
    reports.sort_by_key(|report| (shard(report).count, shard(report).index));
    let Some(count) = reports.first().map(|report| shard(report).count) else {
        return Some("in no report".to_owned());
    };
    for pair in reports.windows(2) {
        let [left, right] = [pair[0], pair[1]].map(shard);
        let both = format!("{} and {}", pair[0].path.display(), pair[1].path.display());
        if left.count != right.count {
            return Some(format!("shards {left} and {right} are of different splits, in {both}"));
        } else if left == right {
            let what = if count == 1 { "the run".to_owned() } else { format!("shard {left}") };
            return Some(format!("{what} is repeated, in {both}"));
        }
    }
    let absent = |index: &usize| reports.iter().all(|report| shard(report).index != *index);
    let missing = (1..=count).filter(absent).take(10).map(|index| format!("{index}/{count}"));
    let missing = Vec::from_iter(missing).join(", ");
    match count - reports.len() {
        0 => None,
        1 => Some(format!("shard {missing} is missing")),
        many => Some(format!("{many} shards are missing, such as {missing}")),
    }
}

/// The answers are judged against the files here, so those must be what the reports' runs read.
fn check_corpus(config: &Config, request: &Query, report: &Report) -> Result<(), Problems> {
    let loaded = corpus::load(config, request, |_| true);
    refuse(loaded.problems().into_iter().filter(Diagnostic::is_error))?;
    refuse((loaded.digest != report.header.corpus_digest).then(|| {
        Diagnostic::error("is of a different corpus than the one here")
            .in_file(report.path.display())
            .hint("merge with the config and the vector files that the runs had")
    }))
}

fn differing_commits(reports: &[Report]) -> Option<Diagnostic> {
    let commits = BTreeSet::from_iter(reports.iter().filter_map(|one| one.header.commit.clone()));
    let commits = Vec::from_iter(commits);
    (commits.len() > 1).then(|| {
        Diagnostic::warning(format!("the reports are of different commits: {}", commits.join(", ")))
    })
}

/// Shards of different code add up to a run that no one implementation could have given.
fn differing_code(reports: &[Report], id: &str) -> Option<Diagnostic> {
    let all = Vec::from_iter(runs(reports, id));
    let mut pairs = all.iter().flat_map(|left| all.iter().map(move |right| (left, right)));
    pairs.find_map(|((left, one), (right, other))| {
        let portable = one.portable_fingerprint.zip(other.portable_fingerprint);
        let what = if one.version != other.version {
            format!("versions of {id}, {:?} and {:?}", one.version, other.version)
        } else if one.recorded != other.recorded {
            format!("recordings as {id}")
        } else if portable.is_some_and(|(one, other)| one != other) {
            format!("code as {id}: its sources, or its entry in the config, differ")
        } else {
            return None;
        };
        let (left, right) = (left.path.display(), right.path.display());
        let hint = "run every shard on the same code, or give each version an id of its own";
        Some(Diagnostic::error(format!("{left} and {right} ran different {what}")).hint(hint))
    })
}

fn identity(reports: &[Report], entry: &Implementation) -> Option<Identity> {
    let (_, stored) = runs(reports, &entry.id).next()?;
    let mut identity = entry.cast(Identity { methods: stored.methods.clone(), ..stored.restore() });
    identity.fingerprint.portable =
        runs(reports, &entry.id).find_map(|(_, one)| one.portable_fingerprint);
    Some(identity)
}

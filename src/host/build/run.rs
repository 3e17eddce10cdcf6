//! Running a build, and the stamp that says what it was last built from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::fingerprint::{Survey, may_skip_build};
use super::{Named, Subject, tree};
use crate::config::{Argv, Implementation};
use crate::files;
use crate::model::{Digest, Fingerprint};

/// A build that is only being asked whether it has work is announced once it has taken this long.
const PATIENCE: Duration = Duration::from_secs(3);
/// How long to wait before trying the lock again.
const PAUSE: Duration = Duration::from_millis(20);

/// An implementation as it is after its build.
pub struct Built {
    pub fingerprint: Fingerprint,
    pub named: Named,
    /// Whether its build did something.
    pub just_now: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Stamp {
    /// These three are absent while a build runs, and after one that failed.
    inputs: Option<Digest>,
    means: Option<Digest>,
    whole: Option<Digest>,
    /// The files of the commands that a build was seen to write.
    made: BTreeSet<PathBuf>,
}

impl Stamp {
    fn read(file: &Path) -> Self {
        serde_json::from_slice(&fs::read(file).unwrap_or_default()).unwrap_or_default()
    }

    /// Where the project's folder is read only there is no stamp, and so a build every time.
    fn write(&self, file: &Path) {
        let _ = serde_json::to_vec(self).map(|text| files::write(file, text));
    }
}

impl Subject<'_> {
    /// Builds if `forced` or not known to be up to date, calling `starting` first.
    pub fn build(self, forced: bool, starting: &dyn Fn()) -> Result<Built, String> {
        let done = |Survey { fingerprint, named, .. }, just_now| {
            Ok(Built { fingerprint, named, just_now })
        };
        let Some(command) = &self.implementation.build else {
            return done(Survey::take(self)?, false);
        };
        let stamps = self.context.config.state_folder().join("build");
        let file = stamps.join(&*self.implementation.id);
        // The versions of a `matrix` tend to be built in one folder.
        let entry = self.implementation.version_of().unwrap_or(&self.implementation.id);
        let _lock = self.lock(&stamps.join(entry))?;
        let (old, before) = (Stamp::read(&file), Survey::take(self)?);
        let may_skip = may_skip_build(self, &before.named);
        if !forced && may_skip && old.whole.is_some() && old.whole == before.fingerprint.whole {
            return done(before, false);
        }
        let has_changed = (old.inputs, old.means) != (Some(before.inputs), Some(before.means));
        let has_work = forced || has_changed || !before.named.has_incremental_build();
        if has_changed {
            old.made.iter().filter(|path| !before.named.sources.contains(*path)).for_each(backdate);
        }
        let statuses = |named: &Named| {
            BTreeMap::from_iter(named.started.files.iter().map(|it| (it.clone(), tree::status(it))))
        };
        let (earlier, mut stamp) =
            (statuses(&before.named), Stamp { made: old.made, ..Stamp::default() });
        stamp.write(&file);
        self.run(command, if has_work { Duration::ZERO } else { PATIENCE }, starting)?;

        let after = Survey::take(self)?;
        let mut made = statuses(&after.named);
        made.retain(|path, now| stamp.made.contains(path) || earlier.get(path) != Some(now));
        stamp.made = made.into_keys().collect();
        if let Err(cause) = self.refuse_shared_program(&stamps, &stamp) {
            stamp.write(&file);
            return Err(cause);
        }
        (stamp.inputs, stamp.means) = (Some(before.inputs), Some(after.means));
        stamp.whole = after.fingerprint.whole.filter(|_| after.inputs == before.inputs);
        stamp.write(&file);
        let just_now = has_work || after.fingerprint.named != before.fingerprint.named;
        done(after, just_now)
    }

    /// Versions that build one file would all run whichever was built last.
    fn refuse_shared_program(self, stamps: &Path, own: &Stamp) -> Result<(), String> {
        let (config, entry) = (&self.context.config, self.implementation.version_of());
        let recipe = |it: &Implementation| (it.build.as_ref().map(Argv::to_string), it.env.clone());
        let versions = config.implementations.iter().filter(|other| {
            entry.is_some()
                && other.version_of() == entry
                && recipe(other) != recipe(self.implementation)
        });
        for other in versions {
            let theirs = Stamp::read(&stamps.join(&*other.id)).made;
            if let Some(file) = own.made.intersection(&theirs).next() {
                let file = file.strip_prefix(&config.root).unwrap_or(file).display();
                return Err(format!(
                    "{} builds {file} too, and each version needs its own",
                    other.id
                ));
            }
        }
        Ok(())
    }

    /// Shards on one machine must not build in one folder at once.
    fn lock(self, stamp: &Path) -> Result<Option<File>, String> {
        let _ = stamp.parent().map(fs::create_dir_all);
        let Ok(lock) = File::create(stamp.with_added_extension("lock")) else { return Ok(None) };
        while matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            if self.context.stop.is_set() {
                return Err("interrupted".to_owned());
            }
            thread::sleep(PAUSE);
        }
        Ok(Some(lock))
    }

    fn run(self, command: &Argv, quiet_for: Duration, starting: &dyn Fn()) -> Result<(), String> {
        let _turn = self.context.turns.acquire(0, &self.context.stop);
        let build = || self.output_of(command, self.implementation.build_timeout.0).map(drop);
        if quiet_for.is_zero() {
            starting();
            return build();
        }
        thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let thread = scope.spawn(move || {
                let _running = running;
                build()
            });
            if ended.recv_timeout(quiet_for) == Err(RecvTimeoutError::Timeout) {
                starting();
            }
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

/// Make and Cargo go by dates, so they trust any file that was copied over what they built, and
/// miss a source that was put back with an old one.
fn backdate(product: &PathBuf) {
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(86_400);
    let file = File::options().read(true).write(cfg!(windows)).open(product);
    let _ = file.and_then(|file| file.set_modified(long_ago));
}

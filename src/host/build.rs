//! Finding an implementation's toolchain, and building it when something has changed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::process::{Bounds, run_to_end};
use super::{Context, Launch};
use crate::config::{Argv, Implementation};
use crate::files;
use crate::model::{Digest, with_tail};

/// The programs that the adapter, or the plain programs, are started with.
pub fn programs(implementation: &Implementation) -> impl Iterator<Item = &Argv> {
    let calls = implementation.exec.values().flat_map(|calls| calls.as_slice());
    implementation.command.iter().chain(calls.map(|call| &call.command.argv))
}

/// The commands that must exist before anything is built.
pub fn toolchain(implementation: &Implementation) -> impl Iterator<Item = &str> {
    let not_built = |program: &&str| implementation.build.is_none() || !program.contains('/');
    let tools = implementation.build.iter().chain(&implementation.toolchain).map(Argv::program);
    let required = implementation.requires.iter().map(String::as_str);
    required.chain(tools).chain(programs(implementation).map(Argv::program).filter(not_built))
}

fn hash_file(hasher: &mut blake3::Hasher, path: &Path, root: &Path) {
    hasher
        .update(path.strip_prefix(root).unwrap_or(path).as_os_str().as_encoded_bytes())
        .update(b"\0");
    // A file that cannot be read counts as empty here; the build will name it.
    let _ = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
}

/// What identifies an implementation between runs.
pub struct Fingerprint {
    /// Of its commands, environment and sources.
    pub digest: Digest,
    /// The `sources` that match no file, and so can tell of no change.
    pub unmatched: Vec<String>,
}

pub fn fingerprint(
    context: &Context,
    implementation: &Implementation,
    launch: &Launch,
) -> Fingerprint {
    let Implementation { command, exec, build, env, cwd, sources, .. } = implementation;
    let mut hasher = blake3::Hasher::new();
    hasher.update(serde_json::json!([command, exec, build, env, cwd]).to_string().as_bytes());
    let (mut paths, mut unmatched) = (Vec::<PathBuf>::new(), Vec::new());
    for glob in sources {
        let found = glob.files(&context.config.root);
        unmatched.extend(found.is_empty().then(|| glob.to_string()));
        paths.extend(found);
    }
    if build.is_none() {
        // With nothing to build, a script that the command names is a source too.
        let words = programs(implementation).flat_map(Argv::words);
        paths.extend(words.map(|word| launch.cwd.join(word)).filter(|path| path.is_file()));
    }
    paths.iter().for_each(|path| hash_file(&mut hasher, path, &context.config.root));
    Fingerprint { digest: hasher.finalize().into(), unmatched }
}

/// One implementation's build, and the stamp that says what it was last built from.
pub struct Build<'a> {
    pub context: &'a Context,
    pub implementation: &'a Implementation,
    pub launch: &'a Launch,
    pub fingerprint: &'a Fingerprint,
}

impl Build<'_> {
    /// Builds if `forced` or out of date, calling `starting` first, and says whether it did.
    pub fn run(&self, forced: bool, starting: &dyn Fn()) -> Result<bool, String> {
        let Some(command) = &self.implementation.build else { return Ok(false) };
        let folder = self.context.config.state_folder().join("build");
        let stamp_file = folder.join(self.implementation.id.as_str());
        // Shards on one machine must not build in one folder at once. Where the project's folder is
        // read only, there is no lock and no stamp, and so a build every time.
        let lock = fs::create_dir_all(&folder)
            .and_then(|()| File::create(stamp_file.with_added_extension("lock")));
        while lock
            .as_ref()
            .is_ok_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)))
        {
            if self.context.stop.is_set() {
                return Err("interrupted".to_owned());
            }
            std::thread::sleep(super::clock::TICK);
        }
        let stamp = self.stamp()?;
        let tracked =
            !self.implementation.sources.is_empty() && self.fingerprint.unmatched.is_empty();
        if !forced && tracked && fs::read_to_string(&stamp_file).is_ok_and(|old| old == stamp) {
            return Ok(false);
        }
        let _turn = self.context.turns.acquire(0, &self.context.stop);
        starting();
        let _ = fs::remove_file(&stamp_file);
        self.output_of(command, self.implementation.build_timeout.0)?;
        let _ = files::write(&stamp_file, stamp);
        Ok(true)
    }

    fn stamp(&self) -> Result<String, String> {
        let mut stamp = self.fingerprint.digest.to_string();
        for tool in toolchain(self.implementation)
            .filter(|tool| !tool.contains('/'))
            .filter_map(|tool| self.launch.find(tool))
        {
            let file = fs::metadata(&tool).map(|file| (file.len(), file.modified().ok())).ok();
            stamp += &format!("\n{} {file:?}", tool.display());
        }
        if let Some(command) = &self.implementation.toolchain {
            stamp += &self.output_of(command, self.implementation.startup_timeout.0)?;
        }
        Ok(stamp)
    }

    /// Runs a command to its end, and gives its stdout and the tail of its stderr.
    fn output_of(&self, argv: &Argv, timeout: Duration) -> Result<String, String> {
        let command = self.launch.command(argv.program(), argv.arguments());
        let limit = self.context.config.max_line_bytes.get().max(64 << 20);
        let bounds =
            Bounds { timeout, stdout: (limit, "max_line_bytes"), stop: &self.context.stop };
        let ended = run_to_end(command, &[], bounds, &self.context.reaper)
            .map_err(|error| format!("`{argv}` cannot be started: {error}"))?;
        let log = String::from_utf8_lossy(&ended.stdout).into_owned() + &ended.stderr;
        if ended.succeeded() {
            Ok(log)
        } else {
            Err(with_tail(format!("`{argv}` {}", ended.cause), &log))
        }
    }
}

//! Whether an implementation can be started, and what to tell its owner if not.

use super::build::{self, Build};
use super::{Context, Launch};
use crate::config::Implementation;
use crate::model::Diagnostic;

/// How far an implementation got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Toolchain,
    Build,
    Handshake,
}

#[derive(Debug)]
pub struct StartError {
    pub stage: Stage,
    /// A warning, where the implementation is optional and its toolchain is missing.
    pub diagnostic: Diagnostic,
}

impl StartError {
    pub(super) fn new(implementation: &Implementation, stage: Stage, cause: &str) -> Self {
        let id = &implementation.id;
        let (what, hint) = match stage {
            Stage::Toolchain => {
                ("cannot run", "install it, or add its folder to `path` in the config".to_owned())
            }
            Stage::Build => (
                "cannot be built",
                "run that command in its folder to see all that it prints".to_owned(),
            ),
            Stage::Handshake => (
                "cannot be started",
                format!("`orchestrator check-adapter {id}` looks for the cause"),
            ),
        };
        let diagnostic = match stage == Stage::Toolchain && implementation.optional {
            true => Diagnostic::warning(format!("{id} is optional, and left out: {cause}")),
            false => Diagnostic::error(format!("{id} {what}: {cause}")),
        };
        let own_hint = implementation.hint.clone().filter(|_| stage != Stage::Handshake);
        Self { stage, diagnostic: diagnostic.hint(own_hint.unwrap_or(hint)) }
    }
}

/// Finds the toolchain and builds, for a caller that starts the adapter itself.
pub fn prepare(
    context: &Context,
    implementation: &Implementation,
    building: &dyn Fn(),
) -> Result<Launch, StartError> {
    let fail = |stage| move |cause: String| StartError::new(implementation, stage, &cause);
    let launch = Launch::new(&context.config, implementation);
    find_toolchain(implementation, &launch)?;
    let fingerprint = &build::fingerprint(context, implementation, &launch);
    let deleted = build::programs(implementation).any(|argv| launch.find(argv.program()).is_none());
    Build { context, implementation, launch: &launch, fingerprint }
        .run(deleted, building)
        .map_err(fail(Stage::Build))?;
    Ok(launch)
}

pub(super) fn find_toolchain(
    implementation: &Implementation,
    launch: &Launch,
) -> Result<(), StartError> {
    let missing = |cause: String| StartError::new(implementation, Stage::Toolchain, &cause);
    // A path is not searched for, so the usual hint would mislead.
    let misplaced = |cause: String, hint: &str| {
        let (error, hint) = (missing(cause), implementation.hint.as_deref().unwrap_or(hint));
        Err(StartError { diagnostic: error.diagnostic.hint(hint), ..error })
    };
    if !launch.cwd.is_dir() {
        let cause = format!("its folder {} does not exist", launch.cwd.display());
        return misplaced(cause, "`cwd` is relative to the config's folder");
    }
    // What is only required need not be a program: it may be a jar, or a checkout.
    let is_required_file = |path: &str| {
        path.contains('/')
            && implementation.requires.iter().any(|required| required == path)
            && launch.cwd.join(path).exists()
    };
    let may_be_built = |program: &str| {
        implementation.build.as_ref().is_some_and(|build| build.program() != program)
            && build::programs(implementation).any(|argv| argv.program() == program)
    };
    match build::toolchain(implementation)
        .find(|program| launch.find(program).is_none() && !is_required_file(program))
    {
        Some(program) if !program.contains('/') && may_be_built(program) => misplaced(
            format!("`{program}` was not found"),
            "install it, or add its folder to `path` in the config. If `build` makes it, give \
             its path, with a slash",
        ),
        Some(program) if !program.contains('/') => {
            Err(missing(format!("`{program}` was not found")))
        }
        Some(program) if launch.cwd.join(program).is_file() => misplaced(
            format!("`{program}` is not executable"),
            "put its interpreter before it in the command, or run `chmod +x` on it",
        ),
        Some(program) => misplaced(
            format!("`{program}` was not found"),
            "a path in a command is relative to `cwd`, which is by default the config's folder",
        ),
        None => Ok(()),
    }
}

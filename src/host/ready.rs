//! Whether an implementation can be started, and what to tell its owner if not.

use std::path::Path;

use super::build::{self, Built, Named, Subject};
use super::{Context, Launch};
use crate::config::{Argv, Implementation, Optional};
use crate::model::{Diagnostic, Fingerprint, Severity};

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
            Stage::Handshake if implementation.url.is_some() => (
                "cannot be started",
                "its server takes JSON-RPC by POST at `url`. A `command` needs that port to be \
                 free, and must stay in the foreground"
                    .to_owned(),
            ),
            Stage::Handshake => (
                "cannot be started",
                format!("`orchestrator check-adapter {id}` looks for the cause"),
            ),
        };
        let diagnostic = match (stage, implementation.optional) {
            (Stage::Toolchain, optional) if optional.applies_here() => {
                Diagnostic::warning(format!("{id} is optional, and left out: {cause}"))
            }
            (Stage::Toolchain, Optional::Locally) => Diagnostic::error(format!(
                "{id} is required where `CI` is set, and {what}: {cause}"
            )),
            _ => Diagnostic::error(format!("{id} {what}: {cause}")),
        };
        let own_hint = implementation.hint.clone().filter(|_| stage != Stage::Handshake);
        Self { stage, diagnostic: diagnostic.hint(own_hint.unwrap_or(hint)) }
    }
}

/// An implementation whose toolchain is there, and whose build is up to date.
pub(super) struct Ready {
    pub launch: Launch,
    pub fingerprint: Fingerprint,
    /// Whether it was built just now.
    pub built: bool,
    pub warnings: Vec<Diagnostic>,
}

impl Ready {
    /// Builds if `forced` or out of date, and calls `building` before that.
    pub fn new(
        context: &Context,
        implementation: &Implementation,
        forced: bool,
        building: &dyn Fn(),
    ) -> Result<Self, StartError> {
        let launch = Launch::new(&context.config, implementation);
        let subject = Subject { context, implementation, launch: &launch };
        find_toolchain(implementation, &launch)?;
        let tools = implementation.build.iter().chain(&implementation.toolchain);
        refuse_crlf(subject, Stage::Build, tools)?;
        let Built { fingerprint, named, just_now } =
            subject.build(forced, building).map_err(|cause| {
                let error = StartError::new(implementation, Stage::Build, &cause);
                // A script that another one starts is not seen before it fails.
                let Some(script) = Named::find(subject).crlf_script().cloned() else {
                    return error;
                };
                let hint = format!("{}: {CRLF_HINT}", has_crlf(subject, &script));
                StartError { diagnostic: error.diagnostic.hint(hint), ..error }
            })?;
        refuse_crlf(subject, Stage::Handshake, implementation.programs())?;
        let unmatched = named.unmatched.iter().map(|glob| {
            let id = &implementation.id;
            Diagnostic::warning(format!("{id}: `sources` has `{glob}`, which matches no file"))
                .hint("it is relative to the config's folder, not to `cwd`")
        });
        let warnings = match build::outdated_program(subject, &named) {
            Some(warning) if implementation.scrutiny.strict => {
                let diagnostic = Diagnostic { severity: Severity::Error, ..warning };
                return Err(StartError { stage: Stage::Build, diagnostic });
            }
            outdated => unmatched.chain(outdated).collect(),
        };
        Ok(Self { launch, fingerprint, built: just_now, warnings })
    }
}

/// Finds the toolchain and builds, for a caller that starts the adapter itself.
pub fn prepare(
    context: &Context,
    implementation: &Implementation,
    building: &dyn Fn(),
) -> Result<Launch, StartError> {
    Ready::new(context, implementation, false, building).map(|ready| ready.launch)
}

const CRLF_HINT: &str =
    "save it with LF line ends. `*.sh text eol=lf` in .gitattributes keeps them so";

fn has_crlf(subject: Subject<'_>, script: &Path) -> String {
    let shown = script.strip_prefix(&subject.context.config.root).unwrap_or(script);
    format!("the script {} has CRLF line ends", shown.display())
}

fn refuse_crlf<'a>(
    subject: Subject<'_>,
    stage: Stage,
    mut commands: impl Iterator<Item = &'a Argv>,
) -> Result<(), StartError> {
    let Some(script) = commands.find_map(|argv| build::find_crlf(subject.launch, argv)) else {
        return Ok(());
    };
    let error = StartError::new(subject.implementation, stage, &has_crlf(subject, &script));
    Err(StartError { diagnostic: error.diagnostic.hint(CRLF_HINT), ..error })
}

fn find_toolchain(implementation: &Implementation, launch: &Launch) -> Result<(), StartError> {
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
            && implementation.programs().any(|argv| argv.program() == program)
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

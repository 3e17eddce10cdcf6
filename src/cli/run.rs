//! Running a suite, which is what the bare command does.

use super::app::App;
use super::exit::{Exit, ExitResult};
use super::flags::RunArgs;
use super::{accept, cache, record};
use crate::run::Options;

pub fn run(app: &App, args: &RunArgs) -> ExitResult {
    let (config, suite) = app.load()?;
    let shuffle = args.shuffle.map(|seed| seed.unwrap_or_else(|| fastrand::u32(..).into()));
    shuffle.iter().for_each(|seed| app.console.print(&format!("shuffled with --shuffle {seed}\n")));
    let (fail_fast, gathering) = (args.fail_fast, args.accept);
    let options =
        Options { fail_fast, shuffle, gathering, ..app.options(app.request(args, suite)) };
    if args.accept {
        accept::run(app, args, &config, &options).map(|accepted| accepted.exit)
    } else if args.record_known {
        record::run(app, args, &config, &Options { recording: true, ..options })
    } else {
        Ok(Exit::from(&cache::run(app, args, &config, &options, &mut |_| {})?))
    }
}

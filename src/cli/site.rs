//! `site`.

use std::path::PathBuf;

use super::app::App;
use super::exit::{Exit, ExitResult};
use crate::report::text::{count, safe};
use crate::site::{Published, publish};
use crate::store::Report;

#[derive(Debug, clap::Args)]
pub struct SiteArgs {
    /// The site's folder
    dir: PathBuf,
    /// The report.json of each run to add, or the folder that holds it
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
}

pub fn run(app: &App, args: &SiteArgs) -> ExitResult {
    let reports = args.reports.iter().map(|path| Report::open(path));
    let Published { added, runs } = publish(&args.dir, &reports.collect::<Result<Vec<_>, _>>()?)?;
    let index = args.dir.join("index.html").display().to_string();
    app.console.print(&format!(
        "added {}; {} now shows {runs}\n",
        count(added, "run"),
        safe(&index)
    ));
    app.console.print_json(&serde_json::json!({ "added": added, "runs": runs, "index": index }));
    Ok(Exit::Success)
}

//! Which commit each `git` corpus goes to.

use serde::Serialize;

use crate::config::{self, Address, Config, Corpus, Repin, Rev};
use crate::corpus::Checkouts;
use crate::model::Diagnostic;

#[derive(Serialize)]
pub struct Move {
    /// Its position in the config.
    #[serde(skip)]
    pub corpus: usize,
    pub git: String,
    pub path: String,
    /// The `rev` that it had.
    #[serde(serialize_with = "as_text")]
    pub from: Rev,
    /// A commit.
    #[serde(serialize_with = "as_text")]
    pub to: Rev,
}

fn as_text<S: serde::Serializer>(rev: &Rev, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rev.as_str())
}

/// Fetches `rev`, or else the newest commit, for each corpus whose address holds `only`.
pub fn plan(
    config: &Config,
    only: &str,
    rev: Option<&Rev>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Move>, Diagnostic> {
    let mut moves: Vec<Move> = Vec::new();
    for (index, corpus) in config.corpora.iter().enumerate() {
        let (Some(address), Some(from)) = (&corpus.git, &corpus.rev) else { continue };
        let git = address.to_string();
        if !git.contains(only) {
            continue;
        }
        // Corpora that were at one commit stay together, even if upstream moves meanwhile.
        let alike = |it: &&Move| {
            it.git == git && it.from == *from && config.corpora[it.corpus].branch == corpus.branch
        };
        let to = match moves.iter().find(alike) {
            Some(other) => other.to.clone(),
            None => {
                let checkouts = Checkouts::new(config, address);
                let commit = match rev {
                    Some(rev) => checkouts.commit_now(rev)?,
                    None => checkouts.commit(&newest(&checkouts, corpus, address, warnings)?)?,
                };
                commit.try_into().map_err(Diagnostic::error)?
            }
        };
        let path = corpus.path.display().to_string();
        moves.push(Move { corpus: index, git, path, from: from.clone(), to });
    }
    if moves.is_empty() {
        let cause = match only {
            "" => "no corpus has the key `git`, so there is nothing to update".to_owned(),
            _ => format!("no corpus has `{only}` in its key `git`"),
        };
        return Err(Diagnostic::error(cause).in_file(config.file.display()));
    }
    Ok(moves)
}

/// The newest commit of the corpus's `branch`, else of its `rev` if that is a branch, else of the
/// repository's default branch.
fn newest(
    checkouts: &Checkouts,
    corpus: &Corpus,
    address: &Address,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Rev, Diagnostic> {
    let newest = checkouts.newest(corpus.branch.as_ref())?;
    if let Some(rev) = corpus.rev.as_ref().filter(|rev| corpus.branch.is_none() && rev.could_move())
        && let Some(own) = checkouts.newest(Some(rev))?.filter(|own| Some(own) != newest.as_ref())
    {
        let cause = format!("the next update of {address} will follow its default branch");
        warnings.push(
            Diagnostic::warning(cause).hint(format!("add branch = \"{rev}\" to stay on this one")),
        );
        return Ok(own);
    }
    newest.ok_or_else(|| match &corpus.branch {
        Some(branch) => Diagnostic::error(format!("{address} has no branch `{branch}`")),
        None => Diagnostic::error(format!("{address} has no default branch"))
            .hint("name one with the key `branch`"),
    })
}

/// Writes the moves into the config's file.
pub fn apply(config: &Config, moves: &[Move]) -> Result<(), Diagnostic> {
    let moved = moves.iter().filter(|it| it.from != it.to);
    let repins = moved.map(|it| Repin { corpus: it.corpus, from: &it.from, to: it.to.as_str() });
    match Vec::from_iter(repins) {
        repins if repins.is_empty() => Ok(()),
        repins => config::repin(&config.file, &repins),
    }
}

//! What all the transactions of a test share: every field but `data`, `gasLimit` and `value`.

use super::input::{Authorization, Env, MAINNET, Transaction};
use super::scalar::{address, secret_key, word, written};
use super::tree::{Parsed, Tree};

const PRICES: [&str; 4] = ["gasPrice", "maxFeePerGas", "maxPriorityFeePerGas", "maxFeePerBlobGas"];

/// The fields of transaction types that are proposed and in no fork.
const PROPOSED: [&str; 3] = ["initcodes", "frames", "signatures"];

pub fn read(tree: &Tree, env: &Env) -> Parsed<Transaction> {
    let always = ["data", "gasLimit", "value", "nonce", "to", "secretKey", "sender", "chainId"];
    let by_type = ["accessLists", "blobVersionedHashes", "authorizationList"];
    tree.allow(&[&always[..], &by_type, &PRICES, &PROPOSED].concat())?;
    let blobs = tree.get("blobVersionedHashes").map(|hashes| hashes.each(|hash| hash.parse(word)));
    let authorizations = tree.get("authorizationList").map(|list| list.each(authorization));
    let (r#type, prices) = match (&authorizations, &blobs, tree.get("maxFeePerGas")) {
        (Some(_), Some(_), _) => {
            return Err(tree.flaw("no type of transaction has both blobs and authorizations"));
        }
        (Some(_), None, _) => (4, &PRICES[1..3]),
        (None, Some(_), _) => (3, &PRICES[1..]),
        (None, None, Some(_)) => (2, &PRICES[1..3]),
        (None, None, None) => (0, &PRICES[..1]),
    };
    let (secret_key, sender) = match (tree.optional("secretKey", secret_key)?, tree.get("sender")) {
        (Some(key), _) => (Some(key), None),
        (None, sender) => (None, sender.map(|sender| sender.parse(address)).transpose()?),
    };
    let chain = env.chain_id.as_deref().unwrap_or(MAINNET);
    let to = tree.need("to")?;
    Ok(Transaction {
        r#type,
        secret_key,
        sender,
        chain_id: tree.optional("chainId", written)?.filter(|id| id != MAINNET || id != chain),
        to: if to.text()?.is_empty() { None } else { Some(to.parse(address)?) },
        nonce: tree.need("nonce")?.parse(written)?,
        prices: prices
            .iter()
            .map(|key| Ok((*key, tree.need(key)?.parse(written)?)))
            .collect::<Parsed<_>>()?,
        blob_versioned_hashes: blobs.transpose()?,
        authorization_list: authorizations.transpose()?,
        ..Transaction::default()
    })
}

/// Why a test with this transaction cannot run.
pub fn unusable(tree: &Tree) -> Option<String> {
    let key = PROPOSED.iter().find(|key| tree.get(key).is_some())?;
    Some(format!("transactions with `{key}` are not read"))
}

fn authorization(tree: &Tree) -> Parsed<Authorization> {
    tree.allow(&["chainId", "address", "nonce", "yParity", "v", "r", "s", "signer", "secretKey"])?;
    let number = |key| tree.need(key)?.parse(written);
    Ok(Authorization {
        chain_id: number("chainId")?,
        address: tree.need("address")?.parse(address)?,
        nonce: number("nonce")?,
        y_parity: number(if tree.get("v").is_some() { "v" } else { "yParity" })?,
        r: number("r")?,
        s: number("s")?,
    })
}

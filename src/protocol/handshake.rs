//! `initialize`, and the answer to it.

use jsonrpsee_types::{Id, Request};
use serde_json::value::to_raw_value;

use super::Reply;
use crate::json::{Kind, Node};
use crate::model::Identity;

/// The version of the protocol.
const VERSION: u64 = 1;

/// The first line that an adapter is sent. Its id is 0.
pub fn initialize() -> String {
    let params =
        to_raw_value(&serde_json::json!({ "protocol": VERSION })).expect("an object is JSON");
    let request = Request::borrowed("initialize", Some(&params), Id::Number(0));
    serde_json::to_string(&request).expect("a request is JSON") + "\n"
}

/// Who the adapter says that it is. What the config says of it is left empty.
pub fn identity(reply: &Reply<'_>) -> Result<Identity, String> {
    let result = match (reply.result, reply.error) {
        (Some(result), None) => result,
        (_, error) => {
            return Err(format!(
                "it refused `initialize`: {}",
                error.map_or("no result", Node::text)
            ));
        }
    };
    let field = |key| result.get(key).filter(|node| node.kind() != Kind::Null);
    match field("protocol") {
        Some(version) if version.as_u64() == Some(VERSION) => {}
        Some(version) => {
            return Err(format!(
                "it speaks protocol {}, and this is protocol {VERSION}",
                version.text()
            ));
        }
        None => return Err(format!("its answer to `initialize` lacks \"protocol\": {VERSION}")),
    }
    let methods = field("methods").map(|list| {
        let names: Option<Vec<_>> =
            list.items().map(|item| item.as_str().map(String::from)).collect();
        names.filter(|_| list.kind() == Kind::Array).ok_or("its `methods` is not a list of strings")
    });
    let text = |key| field(key).map(|node| node.to_plain().into_owned());
    Ok(Identity {
        name: text("name").unwrap_or_default(),
        version: text("version").unwrap_or_default(),
        language: text("language").unwrap_or_default(),
        tier: text("tier"),
        meta: field("meta").map(Into::into),
        methods: methods.transpose()?,
        ..Identity::default()
    })
}

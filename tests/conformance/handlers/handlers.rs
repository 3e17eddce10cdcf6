// These two are written beside this file by `new-adapter`.
#[rustfmt::skip]
mod exact;
#[rustfmt::skip]
mod protocol;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::io::{self, Read, Write};
use std::process::{self, Command};
use std::sync::Mutex;
use std::thread;

use serde_json::{Value, from_value};

use exact::json;
use protocol::{Adapter, Answer, Context, Failure, Handler};

struct Third;

impl serde::Serialize for Third {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str("1/3")
    }
}

fn recurse(depth: u64) -> u64 {
    if black_box(true) { black_box(recurse(depth + 1)) + 1 } else { depth }
}

fn child(script: &Value, _: &mut Context) -> Answer {
    let script = script.as_str().ok_or("not a script")?;
    Ok(json!(Command::new("sh").args(["-c", script]).status()?.success()))
}

fn background(input: &Value, _: &mut Context) -> Answer {
    if input["wait"] == false {
        return Err(Failure::unsupported("nobody joins it"));
    }
    Ok(thread::spawn(|| panic!("boom")).join().map_err(|_| "join failed")?)
}

const METHODS: &[(&str, Handler)] = &[
    ("negative-zero", |_, _| Ok(json!([-0.0]))),
    ("doubles", |_, _| Ok(json!([0.1, 5e-324, 2e23, f64::MAX]))),
    ("64-bits", |_, _| Ok(json!(u64::MAX))),
    ("100-bits", |_, _| Ok(json!(1_u128 << 100))),
    ("nan", |_, _| Ok(json!({"span": Some(0.0..f32::NAN), "none": null, "list": [{}, []]}))),
    ("infinity", |_, _| Ok(json!(vec![(1, f64::NEG_INFINITY)]))),
    ("guarded", |_, _| Ok(json!(Mutex::new(BTreeMap::from([("count", 1)]))))),
    ("writes-itself", |_, _| Ok(json!([Third]))),
    ("integer-key", |_, _| Ok(json!(BTreeMap::from([(1, "one")])))),
    ("null-key", |_, _| Ok(json!(BTreeMap::from([(None::<u8>, "none")])))),
    ("copy", |input, _| Ok(json!(input))),
    ("keys", |input, _| Ok(json!(input.as_object().map(|map| Vec::from_iter(map.keys()))))),
    ("integer", |input, _| Ok(json!(from_value::<i64>(input["n"].clone())?))),
    ("flag", |input, _| Ok(json!(from_value::<bool>(input["on"].clone())?))),
    ("double", |input, _| Ok(json!(from_value::<f64>(input["n"].clone())?.to_string()))),
    ("print", |_, _| Ok(json!(write!(io::stdout(), "print").is_ok()))),
    ("write", |_, _| Ok(json!(io::stdout().write(b"write")? == 5 && io::stdout().flush().is_ok()))),
    ("read", |_, _| Ok(json!(io::stdin().read_to_end(&mut Vec::new())?))),
    ("child", child),
    ("throw", |message, _| Err(message.as_str().unwrap_or_default().into())),
    ("throw-other", |_, _| panic!("{}", black_box("boom"))),
    ("throw-unprintable", |_, _| std::panic::panic_any(7)),
    ("recurse", |_, _| Ok(json!(recurse(0)))),
    ("exit", |_, _| process::exit(3)),
    ("background", background),
    ("linger", |_, _| Ok(json!(!thread::spawn(thread::park).is_finished()))),
];

fn main() -> io::Result<()> {
    print!("loading");
    Adapter { name: "conformance", version: "1", methods: METHODS, ..Adapter::default() }.serve()
}

//! Keeps the schemas in `protocol/` in step with the code. `UPDATE_SCHEMAS=1 cargo test --lib`
//! rewrites those that are derived from types.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

use crate::formats::FORMATS;
use crate::formats::vectors::{FILE_KEYS, STEP_KEYS, VECTOR_KEYS};

fn path(name: &str) -> PathBuf {
    format!("{}/protocol/{name}.schema.json", env!("CARGO_MANIFEST_DIR")).into()
}

#[track_caller]
fn assert_derived<T: JsonSchema>(name: &str, settings: SchemaSettings) {
    let schema = settings.into_generator().into_root_schema_for::<T>();
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(path(name), &text).unwrap();
    }
    assert!(
        fs::read_to_string(path(name)).unwrap() == text,
        "the {name} schema is out of date: set UPDATE_SCHEMAS=1"
    );
}

#[test]
fn the_derived_schemas_are_up_to_date() {
    let list_formats = |schema: &mut Schema| {
        let format = schema.pointer_mut("/$defs/Corpus/properties/format").unwrap();
        format["enum"] = FORMATS.iter().map(|format| format.name()).collect();
    };
    let config = SchemaSettings::draft2020_12().with_transform(list_formats);
    assert_derived::<crate::config::Config>("config", config);
    assert_derived::<crate::store::KnownFile>("known-divergences", SchemaSettings::draft2020_12());
    assert_derived::<crate::audit::Records>("audit", SchemaSettings::draft2020_12());
    assert_derived::<crate::audit::Ledger>("ledger", SchemaSettings::draft2020_12());
    assert_derived::<crate::audit::mutate::Mutants>("mutants", SchemaSettings::draft2020_12());
    assert_derived::<crate::report::Report>(
        "report",
        SchemaSettings::draft2020_12().for_serialize(),
    );
}

#[test]
fn the_vector_schema_has_the_keys_that_the_reader_takes() {
    let schema: Value = serde_json::from_slice(&fs::read(path("vectors")).unwrap()).unwrap();
    for (pointer, keys) in
        [("", &FILE_KEYS[..]), ("/$defs/vector", &VECTOR_KEYS), ("/$defs/step", &STEP_KEYS)]
    {
        let listed = schema.pointer(pointer).unwrap()["properties"].as_object().unwrap().keys();
        assert_eq!(BTreeSet::from_iter(listed.map(String::as_str)), keys.iter().copied().collect());
    }
}

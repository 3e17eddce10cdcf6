use super::Document;
use crate::config::json_cases::Syntax::{self, Ndjson, Toml, Yaml};

fn read(syntax: Syntax, text: &str) -> Result<String, String> {
    let document = Document::read(syntax, text.into());
    let value = document.and_then(|document| document.value(document.json.node()));
    value.map(|json| json.to_string()).map_err(|problem| problem.in_file("f").to_string())
}

fn item_lines(syntax: Syntax, text: &str, pointer: &str) -> Vec<usize> {
    let document = Document::read(syntax, text.into()).unwrap();
    let parent = document.json.node().at(&pointer.parse().unwrap()).unwrap();
    let children = parent.items().chain(parent.members().map(|(_, value)| value));
    children.map(|child| document.line(child)).collect()
}

#[test]
fn a_yaml_scalar_is_read_by_the_core_schema() {
    for (yaml, json) in [
        ("123456789012345678901234567890", "123456789012345678901234567890"),
        ("0xffffffffffffffffffffffffffffffff", "340282366920938463463374607431768211455"),
        ("[0o17, 017, +7, -0, 0x, 0b1, 1_000, -0x1]", r#"[15,17,7,0,"0x","0b1","1_000","-0x1"]"#),
        ("[1.10, -0.0, .5, +1., 01.5, 1e400, 1.E+3]", "[1.10,-0.0,0.5,1.0,1.5,1e400,1E+3]"),
        ("[., e3, 1e, 1.2.3, 1:30, -.nan]", r#"[".","e3","1e","1.2.3","1:30","-.nan"]"#),
        ("[no, on, y, True, FALSE, tRUE]", r#"["no","on","y",true,false,"tRUE"]"#),
        ("[~, Null, 'null', \"1\", 2001-01-01]", r#"[null,null,"null","1","2001-01-01"]"#),
        ("[!!str 1, ! 1, !!int '1', !!float -0, !own 1, !own '1']", r#"["1","1",1,-0.0,1,"1"]"#),
        ("a:\nb: !!str\n1.10: x\nnull: y", r#"{"a":null,"b":"","1.10":"x","null":"y"}"#),
        ("- |\n  a\n   b\n\n- >-\n  a\n  b\n- |+\n  1\n\n", r#"["a\n b\n","a b","1\n\n"]"#),
        ("- |\r\n  a\r\n  b\r\n", r#"["a\nb\n"]"#),
    ] {
        assert_eq!(read(Yaml, yaml).as_deref(), Ok(json), "{yaml}");
    }
}

#[test]
fn yaml_documents_are_an_array_unless_there_is_one() {
    assert_eq!(read(Yaml, "---\na: 1\n---\n").unwrap(), r#"{"a":1}"#);
    assert_eq!(read(Yaml, "a: 1\n---\nnull\n").unwrap(), r#"[{"a":1},null]"#);
    assert_eq!(read(Yaml, "# nothing\n").unwrap(), "[]");
}

#[test]
fn a_merge_key_lends_what_a_mapping_lacks() {
    let yaml = "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}\n- {'<<': *b}";
    let json = r#"[{"x":1,"y":1},{"y":2,"z":2},{"y":1,"z":2,"x":3},{"<<":{"y":2,"z":2}}]"#;
    assert_eq!(read(Yaml, yaml).unwrap(), json);
}

#[test]
fn toml_keeps_its_digits_its_dates_and_its_order() {
    let toml = "z = 123456789012345678901234567890\ny = [1.10, -0.0, +1_0.0e0_1, -0, 0xff, 0b11]\n\
                x = 1979-05-27 07:32:00.500z\nw = '''\r\na\r\n'''";
    let json = r#"{"z":123456789012345678901234567890,"y":[1.10,-0.0,10.0e01,0,255,3],"x":"1979-05-27 07:32:00.500z","w":"a\n"}"#;
    assert_eq!(read(Toml, toml).unwrap(), json);
}

#[test]
fn ndjson_is_an_array_of_its_lines_as_written() {
    assert_eq!(read(Ndjson, "").unwrap(), "[]");
    assert_eq!(read(Ndjson, "[1.10]").unwrap(), "[[1.10]]");
    assert_eq!(read(Ndjson, "1\r\n\r\n \"\\ud800\" \n").unwrap(), r#"[1,"\ud800"]"#);
}

#[test]
fn every_value_knows_its_line() {
    assert_eq!(item_lines(Yaml, "# é\n- &a\n  x: 1\n\n- {x: 2}\n- *a\n", ""), [2, 5, 6]);
    assert_eq!(item_lines(Yaml, "a:\n  x: |\n    1\n    2\nb:\n  x: 1\n", ""), [1, 5]);
    assert_eq!(item_lines(Yaml, "x: 1\n---\n\nx: 2\n", ""), [1, 4]);
    assert_eq!(item_lines(Toml, "[[t]]\nx = 1\n[u]\n\n[[t]]\n[t.y]\n", "/t"), [1, 5]);
    assert_eq!(item_lines(Toml, "[t.b]\nx = 1\n[t.a]\n", "/t"), [1, 3]);
    assert_eq!(item_lines(Ndjson, "\n1\n\n2\n", ""), [2, 4]);
    assert_eq!(item_lines(Syntax::Json, "\n[1,\n\n2]", ""), [2, 4]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_line() {
    let doubled = (1..40).map(|n| format!("- &a{n} [*a{0}, *a{0}]\n", n - 1));
    let stacked = (1..1100).map(|n| format!("- &a{n} [*a{}]\n", n - 1));
    for (syntax, text, error) in [
        (Yaml, "a: 1\nb: .nan".into(), "f:2: JSON cannot hold the number `.nan`"),
        (Yaml, "a: 1\n[b]: 2".into(), "f:2: JSON cannot hold a list or a mapping as a key"),
        (Yaml, "a: !!int x".into(), "f:1: `x` is no `!!int`"),
        (Yaml, "a: 1\n'a': 2".into(), "f:2: the key \"a\" is repeated"),
        (Yaml, "a: &a [*a]".into(), "f:1: an alias lies inside its own anchor"),
        (Yaml, "a: 1\n\0b: 2".into(), "f:2:1: not YAML"),
        (Yaml, "a: 1\n b: 2".into(), "f:2:3: not YAML"),
        (Yaml, format!("0x1{}", "0".repeat(1024)), "limit of 4096 bits"),
        (Yaml, format!("- &a0 x\n{}", String::from_iter(doubled)), "limit of 32 MiB"),
        (Yaml, format!("- &a0 x\n{}", String::from_iter(stacked)), "limit of 1024 levels"),
        (Yaml, "- ".repeat(5000), "limit of 1024 levels"),
        (Toml, "a = 1\nb = -inf".into(), "f:2: JSON cannot hold the number `-inf`"),
        (Toml, "a = 1\na = 2".into(), "f:2:1: not TOML: duplicate key"),
        (Ndjson, "1\n2,3".into(), "f:2:2: not JSON"),
        (Ndjson, "[1,\n2]".into(), "f:1:4: not JSON"),
    ] {
        let problem = read(syntax, &text).unwrap_err();
        assert!(problem.contains(error), "{problem}");
    }
}

//! `format = "ethereum"` and `--oneliner`, on made-up tests and scripted EVMs.

mod support;

use serde_json::{Value, json};
use support::{PYTHON, Project, Run, puppet};

const CORPUS: &str = "[[corpus]]\npath = \"tests\"\nformat = \"ethereum\"\n";
const C0DE: &str = "0x000000000000000000000000000000000000c0de";

fn project(corpus_keys: &str, file: &str, content: impl ToString) -> Project {
    let project = Project::new(format!("{}{CORPUS}{corpus_keys}\n", puppet("a")));
    project.write(&format!("tests/{file}"), content.to_string());
    project
}

/// A filler with this code, these items of calldata, and these `expect` entries.
fn filler(code: &str, data: &str, expect: &str) -> String {
    format!(
        "t:
  env: {{currentNumber: 7}}
  pre:
    c0de: {{balance: 1_000, nonce: '', code: '{code}', storage: {{10: 0x0a, 2: 0}}}}
  transaction: {{data: [{data}], gasLimit: [50000], value: [0], gasPrice: 10, nonce: 0, to: c0de, secretKey: 01}}
  expect: [{expect}]
"
    )
}

const ANYTHING: &str = "{network: '>=Berlin', result: {}}";

fn with_filler(code: &str, data: &str, expect: &str) -> Project {
    project("", "st/tFiller.yml", filler(code, data, expect))
}

fn filled(post: Value) -> Value {
    json!({"t": {
        "_info": {"source": "src/st/tFiller.yml"},
        "env": {"currentGasLimit": "0x0100000"},
        "pre": {C0DE: {"balance": "0x00", "code": "0x6001", "nonce": "0x00", "storage": {}}},
        "transaction": {
            "data": ["0x01", "0x02"], "accessLists": [null, []], "gasLimit": ["0x5208"], "value": ["0x00"],
            "gasPrice": "0x0a", "nonce": "0x00", "to": "", "secretKey": "0x01"
        },
        "post": post
    }})
}

fn post(data: usize) -> Value {
    json!({"indexes": {"data": data, "gas": 0, "value": 0}, "hash": word(0xabc), "logs": word(0xdef)})
}

fn word(number: u64) -> String {
    format!("{number:#066x}")
}

/// Runs the project with a puppet that gives this output to every case.
fn answered(project: Project, output: Value) -> Run {
    let suite = format!("[[suite]]\nid = \"default\"\ninput = {{ raw = '{output}' }}");
    project.config(&suite).run(&["--json"])
}

/// The inputs that a run sends, one for each case.
fn inputs(project: &Project, arguments: &[&str]) -> Vec<Value> {
    let run = project.run(arguments);
    let input =
        |line: &String| serde_json::from_str::<Value>(line).unwrap()["params"]["input"].take();
    let mut inputs: Vec<_> = Vec::new();
    // A wrong answer is asked for again.
    for input in project.requests("a").iter().map(input) {
        inputs.extend((!inputs.contains(&input)).then_some(input));
    }
    assert!(!inputs.is_empty(), "{}", run.text());
    inputs
}

fn code_sent(project: &Project) -> Value {
    inputs(project, &[])[0]["pre"][C0DE]["code"].take()
}

#[test]
fn a_filled_test_is_judged_on_root_logs_and_exception() {
    let right = json!({"stateRoot": word(0xabc), "logsHash": word(0xdef), "exception": null, "gasUsed": "0x1"});
    let project = || project("", "st/t.json", filled(json!({"Cancun": [post(0)]})));
    let run = answered(project(), right.clone()).exits(0);
    assert_eq!(run.column("/id"), ["st/t_d0_g0_v0"]);
    assert_eq!(run.column("/evidence"), ["absolute"]);
    for key in ["stateRoot", "logsHash", "exception"] {
        let mut wrong = right.clone();
        wrong[key] = word(1).into();
        answered(project(), wrong).exits(1).says(&format!("/{key}"));
    }
}

#[test]
fn any_listed_exception_passes_and_no_other() {
    let mut entry = post(0);
    entry["expectException"] = "TransactionException.A|TransactionException.B".into();
    for (exception, code) in [(json!("A"), 0), (json!("B"), 0), (json!("C"), 1), (json!(null), 1)] {
        let output =
            json!({"stateRoot": word(0xabc), "logsHash": word(0xdef), "exception": exception});
        answered(project("", "t.json", filled(json!({"Cancun": [entry]}))), output).exits(code);
    }
}

#[test]
fn an_adapter_gets_one_transaction_and_nothing_that_is_expected() {
    let project = project("", "t.json", filled(json!({"Cancun": [post(0), post(1)]})));
    let sent = inputs(&project, &[]);
    let transaction = json!({
        "type": 1, "secretKey": word(1), "to": null, "nonce": "0x0", "gasLimit": "0x5208",
        "value": "0x0", "data": "0x02", "gasPrice": "0xa", "accessList": []
    });
    assert_eq!(sent[1]["transaction"], transaction);
    assert_eq!(sent[0]["transaction"]["type"], 0);
    assert_eq!(sent[0]["env"]["gasLimit"], "0x100000");
    let requests = project.read("requests-a");
    assert!(!requests.contains(&word(0xabc)) && !requests.contains(&word(0xdef)));
}

#[test]
fn the_corpus_chooses_the_fork() {
    let test = filled(json!({"Cancun": [post(0)], "Merge": [post(1)]}));
    project("fork = \"Paris\"", "t.json", &test).run(&["--list"]).says("t/t_d1_").omits("_d0_");
    project("fork = \"London\"", "t.json", &test)
        .run(&["--json"])
        .exits(2)
        .says("not filled for London");
    project("fork = \"Cancum\"", "t.json", &test).run(&[]).exits(2).says("did you mean `Cancun`");
}

#[test]
fn a_filler_keeps_wide_numbers_and_bare_addresses_as_written() {
    let wide = "115792089237316195423570985008687907853269984665640564039457584007913129639935";
    let text = filler("", "''", ANYTHING).replace("1_000", wide).replace("to: c0de", "to: 1e10");
    let sent = &inputs(&project("", "tFiller.yml", text), &[])[0];
    let balance = format!("0x{}", "f".repeat(64));
    let account =
        json!({"balance": balance, "nonce": "0x0", "code": "0x", "storage": {"0xa": "0xa"}});
    assert_eq!(sent["pre"], json!({C0DE: account}));
    assert_eq!(sent["transaction"]["to"], format!("0x{:0>40}", "1e10"));
}

#[test]
fn a_json_filler_may_repeat_comment_keys() {
    let mut test = filled(json!({}));
    test["t"].as_object_mut().unwrap().remove("post");
    test["t"]["expect"] = json!([{"network": ["Cancun"], "indexes": {"data": 1}, "result": {}}]);
    let text = test.to_string().replace(r#""result":{"#, r#""result":{"//":"a","//":"b""#);
    let run = answered(project("", "tFiller.json", text), json!({"exception": null})).exits(0);
    assert_eq!(run.column("/status"), ["skipped", "passed"]);
}

#[test]
fn indexes_select_by_number_list_range_and_label() {
    let data = "':label x :raw 0x00', '0x01', '0x02', {data: ':label x 0x03', accessList: []}";
    for (selector, covered) in [
        ("-1", "pppp"),
        ("2", "ssps"),
        ("[0, 2]", "psps"),
        ("1-2", "spps"),
        ("':label x'", "pssp"),
        ("[0-1, 3]", "ppsp"),
        ("[0, 3-9, 12]", "pssp"),
    ] {
        let expect = format!("{{indexes: {{data: {selector}}}, network: Cancun, result: {{}}}}");
        let run = answered(with_filler("", data, &expect), json!({"exception": null}));
        let statuses: String = run.column("/status").iter().map(|status| &status[..1]).collect();
        assert_eq!(statuses, covered, "{selector}");
        assert_eq!(run.column("/id")[..2], ["st/t_d0(x)_g0_v0", "st/t_d1_g0_v0"]);
    }
}

#[test]
fn networks_select_by_the_order_of_forks() {
    for (network, status) in [
        ("Cancun", "passed"),
        ("'>=Cancun'", "passed"),
        ("'<Prague'", "passed"),
        ("[Berlin, '>Shanghai']", "passed"),
        ("'<Cancun'", "skipped"),
        ("'>=Berlin<=Shanghai'", "skipped"),
    ] {
        let project = with_filler("", "''", &format!("{{network: {network}, result: {{}}}}"));
        assert_eq!(
            answered(project, json!({"exception": null})).column("/status"),
            [status],
            "{network}"
        );
    }
}

#[test]
fn a_filler_is_judged_on_the_accounts_that_it_lists() {
    let storage =
        |slots: Value| json!({C0DE: {"balance": "0x5", "nonce": "0x1", "storage": slots}});
    for (account, accounts, code) in [
        ("{balance: 5}", storage(json!({"0x1": "0x2"})), 0),
        ("{balance: 6}", storage(json!({})), 1),
        ("{balance: 0}", json!({}), 1),
        ("{storage: {1: 2, 3: 0}}", storage(json!({"0x1": "0x2"})), 0),
        ("{storage: {1: 2}}", storage(json!({})), 1),
        ("{storage: {1: 0}}", storage(json!({"0x1": "0x2"})), 1),
        ("{storage: {1: 2}}", storage(json!({"0x1": "0x2", "0x9": "0x1"})), 1),
        ("{storage: {}}", storage(json!({"0x9": "0x1"})), 1),
        ("{storage: {1: ANY, 2: ANY}}", storage(json!({"0x1": "0x7"})), 0),
        ("{shouldnotexist: 1}", json!({}), 0),
        ("{shouldnotexist: 1}", storage(json!({})), 1),
    ] {
        let project =
            with_filler("", "''", &format!("{{network: Cancun, result: {{c0de: {account}}}}}"));
        let run = answered(project, json!({"exception": null, "accounts": accounts}));
        assert_eq!(run.code, Some(code), "{account} against {accounts}: {}", run.text());
    }
}

#[test]
fn entries_that_cover_one_case_must_all_hold() {
    let entries = |second| {
        format!(
            "{{network: Cancun, result: {{c0de: {{nonce: 1}}}}}}, {{network: Cancun, result: {{c0de: {second}}}}}"
        )
    };
    let output = json!({"exception": null, "accounts": {C0DE: {"nonce": "0x1", "balance": "0x2"}}});
    answered(with_filler("", "''", &entries("{balance: 2}")), output.clone()).exits(0);
    answered(with_filler("", "''", &entries("{balance: 3}")), output).exits(1);
    with_filler("", "''", &entries("{nonce: 2}"))
        .run(&[])
        .exits(2)
        .says("an earlier entry expects another account");
}

#[test]
fn a_fillers_exception_depends_on_the_fork() {
    let expect = "{network: Cancun, expectException: {'>=Berlin': TransactionException.X, '<Berlin': Y}, result: {}}";
    answered(with_filler("", "''", expect), json!({"exception": "X"})).exits(0);
    answered(with_filler("", "''", expect), json!({"exception": null})).exits(1);
}

#[test]
fn code_is_hex_raw_assembly_or_an_abi_call() {
    let words = |numbers: &[u64]| numbers.iter().map(|n| format!("{n:064x}")).collect::<String>();
    for (written, code) in [
        ("0xAB01", "0xab01".to_owned()),
        (":raw 0x5f", "0x5f".to_owned()),
        (
            ":asm PUSH2(1), push 256; DUP16 SWAP1 LOG4 MCOPY SELFDESTRUCT",
            "0x6100016101008f90a45eff".to_owned(),
        ),
        (":abi transfer(address,uint256) c0de 7", format!("0xa9059cbb{}", words(&[0xc0de, 7]))),
        (":abi f(uint) 0x10", format!("0x693c6139{}", words(&[16]))),
        (":abi Error(string) hi", format!("0x08c379a0{}{:0<64}", words(&[32, 2]), "6869")),
    ] {
        assert_eq!(code_sent(&with_filler(written, "''", ANYTHING)), code, "{written}");
    }
}

#[test]
fn source_code_comes_from_the_twin_that_names_the_filler() {
    for twin in ["tests/Suite/st/t.json", "tests/anywhere/t.json"] {
        let text = filler("{ (STOP) }", "':yul { stop() }'", ANYTHING);
        let project = project("", "src/SuiteFiller/st/tFiller.yml", text);
        project.write(twin, filled(json!({})).to_string());
        let sent = &inputs(&project, &[])[0];
        assert_eq!([&sent["pre"][C0DE]["code"], &sent["transaction"]["data"]], ["0x6001", "0x01"]);
    }
}

#[test]
fn source_code_with_no_twin_and_no_compiler_skips_its_cases() {
    let project = with_filler("", "'0x01', '{ (STOP) }'", ANYTHING);
    project.write(
        "tests/t.json",
        filled(json!({"Cancun": []})).to_string().replace("tFiller", "otherFiller"),
    );
    project.run(&["--inspect", "t_d1_g0_v0"]).exits(2).says("needs a compiler");
    let run = answered(project, json!({"exception": null})).exits(0);
    assert_eq!(run.column("/status"), ["passed", "skipped"]);
    assert!(run.column("/reason")[1].contains("compilers.lll"));
}

#[test]
fn a_git_lfs_pointer_in_place_of_a_filled_test_is_an_error_and_no_skip() {
    let text = filler("{ (STOP) }", "''", ANYTHING);
    let project = project("filled = 'filled'", "tFiller.yml", text);
    project.write("filled/t.json", "version https://git-lfs.github.com/spec/v1\noid 1\nsize 9\n");
    project.run(&["--no-run"]).exits(2).says("filled/t.json: is a Git LFS pointer");
}

#[test]
fn a_compiler_gets_the_source_and_its_options() {
    let compiled = |script: &str| {
        let keys = format!("compilers.yul = {}", json!(["sh", "-c", script]));
        project(&keys, "tFiller.yml", filler(":yul berlin { stop() }", "''", ANYTHING))
    };
    let project = compiled("echo \"$COMPILER_OPTIONS:$(cat)\" > seen; echo 0x6002");
    assert_eq!(code_sent(&project), "0x6002");
    assert_eq!(project.read("seen"), "berlin:{ stop() }\n");
    compiled("echo bad token >&2; exit 3")
        .run(&[])
        .exits(2)
        .says("tFiller.yml:4:")
        .says("bad token");
    compiled("true").run(&[]).exits(2).says("printed nothing");
}

#[test]
fn yaml_anchors_crlf_and_a_byte_order_mark_read_like_a_plain_file() {
    let plain = filler("0x01", "''", ANYTHING);
    let anchored =
        plain.replace("env: {currentNumber: 7}", "_info: &e {currentNumber: 7}\n  env: {<<: *e}");
    let dressed = format!("\u{feff}{}", anchored.replace('\n', "\r\n"));
    let [plain, dressed] =
        [plain, dressed].map(|text| inputs(&project("", "tFiller.yml", text), &[]));
    assert_eq!(plain, dressed);
}

#[test]
fn a_bad_filler_is_refused_at_its_line() {
    let good = format!("# caf\u{e9}\n{}", filler("0x01", "''", ANYTHING));
    for (right, wrong, line, cause) in [
        ("currentNumber", "currentNumbr", 3, "did you mean `currentNumber`"),
        ("0x01", "0x012", 5, "odd number of hex digits"),
        ("0x01", ":asm PUSH1 256", 5, "does not fit in PUSH1"),
        ("0x01", ":abi f(uint8) 256", 5, "does not fit the type"),
        ("0x01", ":abi f(bool) 0x02", 5, "does not fit the type"),
        ("0x01", ":rwa 0x01", 5, "is not one of :raw"),
        ("1_000", "-1", 5, "is not a number"),
        ("2: 0", "0xa: 0", 5, "another spelling"),
        ("nonce: ''", "balance: 1", 5, "`balance` is repeated"),
        ("gasPrice: 10, ", "", 6, "`gasPrice` is missing"),
        ("[50000]", "[]", 6, "lists nothing"),
        ("Berlin", "Berln", 7, "unknown fork"),
        ("result: {}", "result: {c0de: {storge: {}}}", 7, "did you mean `storage`"),
        ("result: {}", "result: {}, indexes: {data: 1}", 7, "whose last is 0"),
        ("result: {}", "result: {}, indexes: {data: ':label x'}", 7, "has the label `x`"),
    ] {
        let project = project("", "tFiller.yml", good.replace(right, wrong));
        project.run(&["--no-run"]).exits(2).says(&format!("tests/tFiller.yml:{line}:")).says(cause);
    }
}

#[test]
fn files_past_a_limit_are_refused() {
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(10));
    let aliases = format!("a0: &a0 x\n{}", (0..12).map(level).collect::<String>());
    let many = format!("[{}]", "1,".repeat(400));
    let combinations = filler("", "''", ANYTHING).replace("[50000]", &many).replace("[0]", &many);
    let nested = (0..70).map(|n| format!("a{}: &a{0} [*a{n}]\n", n + 1));
    let nested = format!("a0: &a0 x\n{}", nested.collect::<String>());
    for text in [aliases, nested, combinations, format!("{}{}", "[".repeat(100), "]".repeat(100))] {
        project("", "tFiller.yml", text).run(&["--no-run"]).exits(2).says("the limit of");
    }
}

/// What the filler with these changes sends.
fn sent_after(changes: &[(&str, &str)]) -> Value {
    let text = changes.iter().fold(filler("0x01", "''", ANYTHING), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    inputs(&project("", "tFiller.yml", text), &[]).remove(0)
}

#[test]
fn loose_spellings_of_a_filler_read_like_the_strict_ones() {
    let strict = sent_after(&[]);
    for change in [
        ("1_000", "3e8"),
        ("10: 0x0a", "0a: 0a"),
        ("10: 0x0a", "10: 0x0a, 0x0a: 10"),
        ("'0x01'", "':raw 0x 0 1 # push'"),
        ("storage: {10: 0x0a, 2: 0}}", "storage: {\n    10: 0x0a\n    }\n    }"),
        ("code: '0x01'", "code: ':raw\n    0x01'"),
    ] {
        assert_eq!(sent_after(&[change]), strict, "{change:?}");
    }
}

#[test]
fn an_abi_number_past_256_bits_loses_its_high_bits() {
    let wide = format!(":abi f(uint) 0x1{:064x}", 7);
    let sent = sent_after(&[("0x01", &wide)]);
    assert_eq!(sent["pre"][C0DE]["code"], format!("0x693c6139{:064x}", 7));
}

#[test]
fn an_abi_bool_may_be_written_as_a_number() {
    let sent = |values| sent_after(&[("0x01", &format!(":abi f(bool,bool) {values}"))]);
    assert_eq!(sent("0x01 0"), sent("true false"));
}

#[test]
fn solidity_is_known_by_its_pragma() {
    let keys = "compilers.solidity = ['sh', '-c', 'grep -q contract && echo 0x6003']";
    let text = filler("pragma solidity ^0.8; contract T {}", "''", ANYTHING);
    assert_eq!(code_sent(&project(keys, "tFiller.yml", text)), "0x6003");
}

#[test]
fn the_random_value_is_the_difficulty_unless_it_is_given() {
    let random = |env| sent_after(&[("currentNumber: 7", env)])["env"]["random"].take();
    assert_eq!(random("currentDifficulty: 0x100"), word(0x100));
    assert_eq!(random("currentDifficulty: 0x100, currentRandom: 5"), word(5));
}

#[test]
fn a_broken_test_is_named_and_the_rest_of_its_file_is_read() {
    let good = filler("", "''", ANYTHING);
    let bad = |name: &str| good.replace("t:\n", name).replace("Berlin", "Berln");
    let both = format!("{}{}", bad("u:\n"), bad("v:\n"));
    project("", "tFiller.yml", both).run(&["--no-run"]).exits(2).says("yml:6:").says("yml:12:");

    let text = format!("{}{good}", bad("u:\n  exceptions: [unknown network]\n"));
    let project = project("", "tFiller.yml", text);
    project.write("tests/vectors.json", r#"[{"input": "00"}]"#);
    let run = project.run(&["--list"]).exits(0).says("`u` is broken on purpose");
    assert_eq!(run.stdout, "tFiller/t_d0_g0_v0\n");
    run.says("vectors.json").says("is no state test");
}

/// A test as execution-spec-tests writes it, with one transaction for one fork.
fn fixture(fork: &str) -> Value {
    let mut entry = post(0);
    entry["txbytes"] = "0x04C0".into();
    entry["state"] = json!({});
    let mut test = filled(json!({fork: [entry]}))["t"].take();
    let schedule = json!({"target": "0x06", "max": "0x09", "baseFeeUpdateFraction": "0x4c6964"});
    test["config"] = json!({"chainid": "0x01", "blobSchedule": {"Prague": schedule}});
    test["transaction"] = json!({
        "chainId": "0x01", "nonce": "0x00", "maxPriorityFeePerGas": "0x00", "maxFeePerGas": "0x07",
        "gasLimit": ["0x010000"], "to": C0DE, "value": ["0x00"], "data": ["0x"], "accessLists": [[]],
        "sender": C0DE, "secretKey": word(1),
        "authorizationList": [{
            "chainId": "0x00", "address": C0DE, "nonce": "0x01", "v": "0x01", "yParity": "0x01",
            "r": "0x02", "s": "0x03", "signer": C0DE
        }]
    });
    test
}

fn fixture_sent(change: impl FnOnce(&mut Value)) -> Value {
    let mut test = fixture("Prague");
    change(&mut test);
    inputs(&project("fork = 'Prague'", "t.json", json!({"t": test})), &[]).remove(0)
}

#[test]
fn authorizations_reach_the_adapter_without_their_signer() {
    let sent = fixture_sent(|_| ());
    let authorization = json!({
        "chainId": "0x0", "address": C0DE, "nonce": "0x1", "yParity": "0x1", "r": "0x2", "s": "0x3"
    });
    assert_eq!(sent["transaction"]["authorizationList"], json!([authorization]));
    assert_eq!(sent["transaction"]["type"], 4);
    assert_eq!(sent["transaction"].get("txbytes"), None);
}

#[test]
fn a_test_with_no_key_sends_its_sender_and_its_signed_bytes() {
    let sent =
        fixture_sent(|test| drop(test["transaction"].as_object_mut().unwrap().remove("secretKey")));
    assert_eq!([&sent["transaction"]["sender"], &sent["transaction"]["txbytes"]], [C0DE, "0x04c0"]);
}

#[test]
fn a_chain_that_is_not_the_usual_one_reaches_the_adapter() {
    let usual = fixture_sent(|_| ());
    assert_eq!([usual["env"].get("chainId"), usual["env"].get("blobSchedule")], [None, None]);
    let sent = fixture_sent(|test| {
        test["config"]["chainid"] = "0x05".into();
        test["config"]["blobSchedule"]["Prague"]["max"] = "0x0c".into();
        test["env"]["slotNumber"] = "0x09".into();
    });
    assert_eq!([&sent["env"]["chainId"], &sent["transaction"]["chainId"]], ["0x5", "0x1"]);
    assert_eq!([&sent["env"]["blobSchedule"]["max"], &sent["env"]["slotNumber"]], ["0xc", "0x9"]);
}

#[test]
fn a_value_that_only_the_parent_block_implies_is_not_guessed() {
    let mut test = fixture("Cancun");
    test["env"]["parentBaseFee"] = "0x07".into();
    let run = project("", "t.json", json!({"t": test})).run(&["--json"]).exits(2);
    assert!(run.column("/reason")[0].contains("no `currentBaseFee`"));
}

#[test]
fn each_filled_test_can_run_on_its_newest_fork() {
    let mut both = fixture("Osaka");
    both["post"]["Berlin"] = json!([post(0)]);
    let tests = project("fork = 'newest'", "t.json", json!({"a": both, "b": fixture("Paris")}));
    tests.write("tests/tFiller.yml", filler("", "''", ANYTHING));
    let forks: Vec<_> = inputs(&tests, &[]).iter().map(|input| input["fork"].clone()).collect();
    assert_eq!(forks, ["Osaka", "Paris", "Cancun"]);
    let unknown = project("fork = 'newest'", "t.json", json!({"a": fixture("Later")}));
    unknown.run(&[]).exits(2).says("unknown fork `Later`");
}

/// EVMs that each leave their number in slot 1, after a step that costs it.
fn evms(numbers: &[u8]) -> Project {
    let protocol = concat!(env!("CARGO_MANIFEST_DIR"), "/adapters/python");
    let entry = |(index, number): (usize, &u8)| {
        let command = json!([*PYTHON, "-B", "evm.py", number.to_string()]);
        format!(
            "[[implementation]]\nid = \"e{index}\"\ncommand = {command}\nenv.PYTHONPATH = {protocol:?}\n"
        )
    };
    let project = Project::new(numbers.iter().enumerate().map(entry).collect::<String>());
    let evm = r#"
import sys, protocol
def transact(case, context):
    if context.limits and case["transaction"]["data"] != "0x":
        raise protocol.LimitReached("too many steps")
    if context.trace_wanted:
        context.attached["trace"] = [{"opName": "SSTORE", "gasCost": sys.argv[1]}]
    return {"accounts": {case["transaction"]["to"]: {"storage": {"0x1": sys.argv[1]}}}}
protocol.serve("scripted", "1", {"ethereum.transact": transact})
"#;
    project.write("evm.py", evm);
    project
}

#[test]
fn a_oneliner_prints_steps_and_accounts_and_fails_if_they_differ() {
    let spec = ["--oneliner", "call c0de"];
    evms(&[7, 7])
        .run(&spec)
        .exits(0)
        .says("SSTORE")
        .says("result of e0, e1")
        .says(C0DE)
        .says("slot 0x1  7");
    evms(&[7, 8])
        .run(&spec)
        .exits(1)
        .says("gasCost in e1")
        .says("slot 0x1  8")
        .says("the results differ");
    evms(&[7]).run(&spec).exits(2).says("slot 0x1  7").says("nothing was verified");
}

#[test]
fn a_oneliner_too_long_to_trace_is_still_compared() {
    evms(&[7, 8])
        .run(&["--oneliner", "call;ff c0de"])
        .exits(1)
        .says("without a trace")
        .omits("SSTORE");
}

#[test]
fn a_oneliner_becomes_one_transaction() {
    let sent = |spec| inputs(&Project::new(puppet("a")), &["--oneliner", spec]).remove(0);
    let call = sent("call;;2000 c0de;PUSH1(0),SLOAD,ADD;0x10;00:2000;10:0xb  0x13;ADD");
    let storage = json!({"0x0": "0x7d0", "0xa": "0xb"});
    assert_eq!(
        call["pre"][C0DE],
        json!({"balance": "0x10", "nonce": "0x0", "code": "0x60005401", "storage": storage})
    );
    assert_eq!(call["pre"][format!("{:#042x}", 0x13)]["code"], "0x01");
    let parts = |input: &Value| {
        json!(["to", "data", "value", "gasLimit"].map(|key| &input["transaction"][key]))
    };
    assert_eq!(parts(&call), json!([C0DE, "0x", "0x7d0", "0x989680"]));
    assert_eq!(
        parts(&sent("create;60016002;;0x20000")),
        json!([null, "0x60016002", "0x0", "0x20000"])
    );
}

#[test]
fn a_bad_oneliner_is_shown_with_a_caret_at_the_place() {
    for (spec, place, cause) in [
        ("cal 12", "cal", "expected `call` or `create`"),
        ("call;;2x 12", "2x", "is not a number"),
        ("call;;;;5 12", "5", "nothing follows the gas"),
        ("call 1g", "1g", "is not an address"),
        ("call 12;600", "600", "odd number"),
        ("call 12;PUSH1(0),SLAOD", "SLAOD", "did you mean `SLOAD`"),
        ("call 12;PUSH1(256)", "256", "does not fit"),
        ("call 12;PUSH1,ADD", "PUSH1", "needs a value"),
        ("call 12;;;7", "7", "expected slot:value"),
        ("call 12 0x12", "0x12", "given twice"),
        ("call ", "", "needs an account"),
    ] {
        let caret = format!("{spec}\n  {}^", " ".repeat(spec.rfind(place).unwrap()));
        Project::new(puppet("a")).run(&["--oneliner", spec]).exits(2).says(cause).says(&caret);
    }
}

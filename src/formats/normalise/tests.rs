use super::float::Float;
use super::time::Rfc3339;
use super::tolerance::Tolerance;
use super::trim::Trim;
use super::unordered::Unordered;
use crate::json::Node;
use crate::model::Normaliser;

fn same(normaliser: &dyn Normaliser, left: &str, right: &str) -> bool {
    let [mut left, mut right] = [left, right].map(|text| Node::parse(text).unwrap().to_value());
    normaliser.apply(&mut left);
    normaliser.apply(&mut right);
    left == right || normaliser.tolerates(&left, &right)
}

/// Each line is two JSON values, with `==` or `!=` between them.
fn check(normaliser: &dyn Normaliser, table: &str) {
    for line in table.trim().lines() {
        let (left, right) = line.split_once(" == ").or(line.split_once(" != ")).unwrap();
        assert_eq!(same(normaliser, left, right), line.contains(" == "), "{line}");
        assert_eq!(same(normaliser, right, left), line.contains(" == "), "reversed: {line}");
    }
}

#[test]
fn floats_are_equal_only_as_the_same_double() {
    check(
        &Float,
        r#"
        "1e+06" == "1000000.0"
        "0.1" == "0.10000000000000001"
        0.1 == 0.10000000000000001
        "nan" == "-NaN"
        "+inf" == "Infinity"
        "-0" == "-0e0"
        "-0" != "0"
        -0.0 != 0.0
        "inf" != "-inf"
        "0.3" != "0.30000000000000004"
        "1e999" != "inf"
        1e999 != 2e999
        "1" != 1
        "one" != "two"
        "#,
    );
}

#[test]
fn times_are_equal_as_the_same_instant() {
    check(
        &Rfc3339,
        r#"
        "1979-05-27T00:32:00-07:00" == "1979-05-27 07:32:00.000z"
        "2000-03-01T00:15:00+00:30" == "2000-02-29T23:45:00Z"
        "9999-12-31T23:59:59+00:00" == "9999-12-31t23:59:59Z"
        "1990-12-31T15:59:60-08:00" == "1990-12-31T23:59:60Z"
        "1979-05-27T07:32:10.500" == "1979-05-27 07:32:10.5"
        "07:32:10.000" == "07:32:10"
        "07:32:10.0" != "07:32:01"
        "1990-12-31T23:59:60Z" != "1990-12-31T23:59:59Z"
        "2000-01-01T00:00:00.0000000001Z" != "2000-01-01T00:00:00Z"
        "1979-05-27T07:32:00" != "1979-05-27T07:32:00Z"
        "1979-05-27" != "1979-05-27T00:00:00"
        "#,
    );
}

#[test]
fn text_that_is_no_rfc_3339_time_is_not_repaired() {
    check(
        &Rfc3339,
        r#"
        "2100-02-29T00:00:00Z" != "2100-03-01T00:00:00Z"
        "2000-01-01T24:00:00Z" != "2000-01-02T00:00:00Z"
        "2000-01-01T00:00Z" != "2000-01-01T00:00:00Z"
        "2000-01-01T00:00:00.Z" != "2000-01-01T00:00:00Z"
        "2000-01-01T00:00:00+0000" != "2000-01-01T00:00:00Z"
        "2000-01-01T00:00:00Z " != "2000-01-01T00:00:00Z"
        "2000-01-01T00:00:00é" != "2000-01-01T00:00:00"
        "#,
    );
}

#[test]
fn trimming_keeps_the_blanks_inside() {
    check(
        &Trim,
        r#"
        " a b\r\n" == "a b"
        "a  b" != "a b"
        "a\u00a0" != "a"
        "#,
    );
}

#[test]
fn unordered_arrays_keep_their_repeats_and_inner_order() {
    check(
        &Unordered,
        r#"
        [10, "a", 9.0, {"b": 1, "c": 2}, null] == [null, {"c": 2, "b": 1}, 9, 1e1, "a"]
        [9007199254740993, 9007199254740992] == [9007199254740992, 9007199254740993]
        [1, 1, 2] != [1, 2, 2]
        [[1, 2]] != [[2, 1]]
        "#,
    );
}

#[test]
fn an_absolute_tolerance_includes_its_bound() {
    check(
        &Tolerance { absolute: 0.1, relative: 0.0 },
        r#"
        1.0 == 1.1
        "1.0" == "0.95"
        -0.0 == 0.0
        1.0 != 1.100001
        1.0 != "1.0"
        "nan" != "1"
        "inf" != "1e308"
        "#,
    );
}

#[test]
fn a_relative_tolerance_grows_with_the_numbers() {
    check(
        &Tolerance { absolute: 0.0, relative: 0.01 },
        "
        1000 == 1010
        1e-20 == 1.005e-20
        1000 != 1011
        0 != 1e-20
        1.7e308 != -1.7e308
        ",
    );
}

#[test]
fn a_tolerance_is_not_widened_by_rounding_large_numbers() {
    check(
        &Tolerance { absolute: 1.0, relative: 0.0 },
        "
        18446744073709551616 == 18446744073709551617
        18446744073709551616 != 18446744073709551618
        18446744073709551616.5 != 18446744073709551618.5
        ",
    );
}

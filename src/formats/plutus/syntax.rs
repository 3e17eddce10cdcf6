//! One spelling for each Untyped Plutus Core program and budget, so that two
//! are equal up to layout and the names of bound variables when their text is.

use std::fmt::Write;
use std::iter::Peekable;
use std::vec::IntoIter;

use super::tokens::{Token, tokens};

/// Terms nested deeper than this are not rewritten.
const MAX_DEPTH: usize = 1000;

/// The program on one line, with each variable named after the depth of its binder.
/// `None` for anything but a closed program.
pub fn canonical_program(source: &str) -> Option<String> {
    let mut printer = Printer {
        tokens: tokens(source)?.into_iter().peekable(),
        binders: Vec::new(),
        out: String::new(),
    };
    printer.program()?;
    printer.tokens.next().is_none().then_some(printer.out)
}

/// `({cpu: N | mem: N})` on one line. `None` for anything else.
pub fn canonical_budget(source: &str) -> Option<String> {
    use Token::{Mark, Word};
    let [
        Mark('('),
        Mark('{'),
        Word("cpu"),
        Mark(':'),
        Word(cpu),
        Mark('|'),
        Word("mem"),
        Mark(':'),
        Word(mem),
        Mark('}'),
        Mark(')'),
    ] = tokens(source)?[..]
    else {
        return None;
    };
    let (cpu, mem) = (integer(cpu)?, integer(mem)?);
    Some(format!("({{cpu: {cpu} | mem: {mem}}})"))
}

/// Reads a term and writes it out in the same pass.
struct Printer<'a> {
    tokens: Peekable<IntoIter<Token<'a>>>,
    binders: Vec<&'a str>,
    out: String,
}

impl<'a> Printer<'a> {
    fn program(&mut self) -> Option<()> {
        self.expect(&Token::Mark('('))?;
        self.expect(&Token::Word("program"))?;
        let version = self.word()?;
        write!(self.out, "(program {version} ").ok()?;
        self.term(0)?;
        self.close()
    }

    fn term(&mut self, depth: usize) -> Option<()> {
        if depth > MAX_DEPTH {
            return None;
        }
        match self.tokens.next()? {
            Token::Word(name) => {
                let level = self.binders.iter().rposition(|binder| *binder == name)?;
                write!(self.out, "v{level}").ok()
            }
            Token::Mark('(') => self.form(depth + 1),
            Token::Mark('[') => self.application(depth + 1),
            _ => None,
        }
    }

    fn form(&mut self, depth: usize) -> Option<()> {
        let keyword = self.word()?;
        write!(self.out, "({keyword}").ok()?;
        match keyword {
            "con" => self.constant()?,
            "lam" => {
                let name = self.word()?;
                write!(self.out, " v{}", self.binders.len()).ok()?;
                self.binders.push(name);
                self.terms_until(')', depth)?;
                self.binders.pop();
            }
            "builtin" | "constr" => {
                let label = self.word()?;
                write!(self.out, " {label}").ok()?;
                self.terms_until(')', depth)?;
            }
            "delay" | "force" | "case" | "error" => self.terms_until(')', depth)?,
            _ => return None,
        }
        self.close()
    }

    /// `[[f a] b]` is written as `[f a b]`, which means the same.
    fn application(&mut self, depth: usize) -> Option<()> {
        let mut open = 1;
        while self.expect(&Token::Mark('[')).is_some() {
            open += 1;
        }
        self.out.push('[');
        self.term(depth)?;
        for _ in 0..open {
            self.out.push(' ');
            self.term(depth)?;
            self.terms_until(']', depth)?;
            self.tokens.next();
        }
        self.out.push(']');
        Some(())
    }

    fn terms_until(&mut self, end: char, depth: usize) -> Option<()> {
        while *self.tokens.peek()? != Token::Mark(end) {
            self.out.push(' ');
            self.term(depth)?;
        }
        Some(())
    }

    /// A type and a value. No word in them is a variable, so only the spelling changes.
    fn constant(&mut self) -> Option<()> {
        let mut open = 0_usize;
        while open > 0 || *self.tokens.peek()? != Token::Mark(')') {
            let token = self.tokens.next()?;
            if !matches!(token, Token::Mark(')' | ']' | ',')) && !self.out.ends_with(['(', '[']) {
                self.out.push(' ');
            }
            match token {
                Token::Mark(mark) => {
                    open = open + usize::from(mark == '(') - usize::from(mark == ')');
                    self.out.push(mark);
                }
                Token::Word(word) => self.out.push_str(&literal(word)),
                Token::Text(text) => self.out.push_str(&quoted(&text)),
            }
        }
        Some(())
    }

    fn close(&mut self) -> Option<()> {
        self.out.push(')');
        self.expect(&Token::Mark(')'))
    }

    fn expect(&mut self, token: &Token<'a>) -> Option<()> {
        self.tokens.next_if_eq(token).map(drop)
    }

    fn word(&mut self) -> Option<&'a str> {
        match self.tokens.next()? {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }
}

fn literal(word: &str) -> String {
    if word.starts_with('#') || word.starts_with("0x") {
        return word.to_ascii_lowercase();
    }
    integer(word).unwrap_or_else(|| word.to_owned())
}

/// An integer of any size, without a plus sign or leading zeros.
fn integer(word: &str) -> Option<String> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(match digits.trim_start_matches('0') {
        "" => "0".to_owned(),
        digits if word.starts_with('-') => format!("-{digits}"),
        digits => digits.to_owned(),
    })
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn term(text: &str) -> Option<String> {
        canonical_program(&format!("(program 1.1.0 {text})"))
    }

    #[test]
    fn spellings_of_one_term_are_equal() {
        for (left, right) in [
            ("(lam x (lam y x))", "(lam y-0\r\n (lam x-1 y-0) -- why\n)"),
            ("(lam x (lam x x))", "(lam a (lam b b))"),
            ("(lam f [[[f f] f] [f f]])", "(lam g [ g g g [g g] ])"),
            ("(lam x (case (constr 0 x) (lam y x)))", "(lam a (case (constr 0 a) (lam b a)))"),
            ("(con (list integer) [+1,-0, 007])", "(con (list integer) [ 1 , 0 , 7 ])"),
            ("(con data (B #AB))", "(con data (B #ab))"),
            (
                r#"(con string "\172\x41\o102\DEL\SOH\^A\49\&1")"#,
                "(con string \"¬AB\x7f\x01\x0111\")",
            ),
        ] {
            assert!(term(left).is_some(), "{left}");
            assert_eq!(term(left), term(right));
        }
    }

    #[test]
    fn terms_that_differ_stay_apart() {
        for (left, right) in [
            ("(lam x (lam y x))", "(lam x (lam y y))"),
            ("(lam x (lam x x))", "(lam x (lam y x))"),
            ("(lam f [f [f f]])", "(lam f [[f f] f])"),
            ("(lam True (con bool True))", "(lam False (con bool False))"),
            ("(lam sha2_256 (builtin sha2_256))", "(lam sha3_256 (builtin sha3_256))"),
            (r#"(con string "a -- b")"#, r#"(con string "a -- c")"#),
            (r#"(con string "a  b")"#, r#"(con string "a b")"#),
            (r#"(con (list string) ["a", "b"])"#, r#"(con (list string) ["a\", \"b"])"#),
            ("(con integer 18446744073709551616)", "(con integer 18446744073709551617)"),
            ("(con integer -1)", "(con integer 1)"),
            ("(con bytestring #00)", "(con bytestring #)"),
        ] {
            assert_ne!(term(left).expect(left), term(right).expect(right));
        }
        assert_ne!(term("(error)"), canonical_program("(program 1.0.0 (error))"));
    }

    #[test]
    fn what_is_no_closed_program_is_not_rewritten() {
        let deep = format!("{}(error){}", "(delay ".repeat(100_000), ")".repeat(100_000));
        for text in [
            "(lam x v0)",
            "[(lam x x) x]",
            "[(error)]",
            "(error))",
            "(lam x",
            r#"(con string "\q")"#,
            &deep,
        ] {
            assert_eq!(term(text), None);
        }
    }

    #[test]
    fn a_budget_keeps_every_digit() {
        let budget = canonical_budget("({cpu: 9223372036854775807\r\n| mem:704})");
        assert_eq!(budget.as_deref(), Some("({cpu: 9223372036854775807 | mem: 704})"));
        assert_eq!(canonical_budget("({mem: 1 | cpu: 2})"), None);
    }
}

//! Reads ABNF: RFC 5234, with the case-sensitive strings of RFC 7405.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

const MAX_NESTING: usize = 64;
const MAX_RULES: usize = 2_000;

/// The rules that every grammar may use.
const CORE: &str = "ALPHA = %x41-5A / %x61-7A\nBIT = %x30-31\nCHAR = %x01-7F\nCR = %x0D\n\
    CRLF = %x0D.0A\nCTL = %x00-1F / %x7F\nDIGIT = %x30-39\nDQUOTE = %x22\n\
    HEXDIG = %x30-39 / %x41-46 / %x61-66\nHTAB = %x09\nLF = %x0A\nLWSP = *([CRLF] WSP)\n\
    OCTET = %x00-FF\nSP = %x20\nVCHAR = %x21-7E\nWSP = %x20 / %x09\n";

pub enum Term {
    /// Indexes into [`Rules::terms`], as are all below.
    Choice(Vec<usize>),
    Sequence(Vec<usize>),
    Repeat {
        term: usize,
        times: RangeInclusive<u32>,
    },
    Text {
        text: String,
        any_case: bool,
    },
    Point(RangeInclusive<u32>),
    Rule {
        name: String,
        at: Range<usize>,
    },
    /// A description in angle brackets.
    Prose(Range<usize>),
}

#[derive(Default)]
pub struct Rules {
    pub terms: Vec<Term>,
    /// The choice that each rule is, by its name in lower case.
    pub by_name: HashMap<String, usize>,
}

#[derive(Debug)]
pub struct Error {
    pub cause: String,
    pub at: Range<usize>,
}

pub fn parse(text: &str) -> Result<Rules, Error> {
    let mut rules = Rules::default();
    Parser { text, at: 0, margin: 0, rules: &mut rules }.rules(false)?;
    Parser { text: CORE, at: 0, margin: 0, rules: &mut rules }.rules(true)?;
    Ok(rules)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    /// The column in which rules begin. An RFC indents them all.
    margin: usize,
    rules: &'a mut Rules,
}

impl<'a> Parser<'a> {
    fn rules(&mut self, are_defaults: bool) -> Result<(), Error> {
        self.skip_blanks();
        self.margin = self.column();
        while self.peek().is_some() {
            let start = self.at;
            let name = self.name().ok_or_else(|| self.error("expected the name of a rule"))?;
            let at = start..self.at;
            if !(self.continues() && self.eat("=")) {
                return Err(self.error("expected `=` after the name of a rule"));
            }
            let extends = self.eat("/");
            let mut choices = self.choices(0)?;
            if self.continues() {
                return Err(
                    self.error("expected a rule's name, a string, a `%` value or a bracket")
                );
            }
            let key = name.to_ascii_lowercase();
            let fault = |cause: String| Err(Error { cause, at });
            match self.rules.by_name.get(&key).map(|old| &mut self.rules.terms[*old]) {
                Some(_) if are_defaults => {}
                Some(Term::Choice(old)) if extends => old.append(&mut choices),
                Some(_) => return fault(format!("`{name}` is defined twice; `=/` adds to a rule")),
                None if extends => {
                    return fault(format!("`=/` adds to `{name}`, which is not defined above"));
                }
                None if !are_defaults && self.rules.by_name.len() == MAX_RULES => {
                    return fault(format!("there are more rules than the limit of {MAX_RULES}"));
                }
                None => {
                    let term = self.add(Term::Choice(choices));
                    self.rules.by_name.insert(key, term);
                }
            }
        }
        Ok(())
    }

    fn choices(&mut self, depth: usize) -> Result<Vec<usize>, Error> {
        if depth > MAX_NESTING {
            return Err(
                self.error(&format!("brackets nest deeper than the limit of {MAX_NESTING}"))
            );
        }
        let mut choices = Vec::new();
        loop {
            let mut sequence = vec![self.repetition(depth)?];
            let begins = |c: char| c.is_ascii_alphanumeric() || "*([\"%<".contains(c);
            while self.continues() && self.peek().is_some_and(begins) {
                sequence.push(self.repetition(depth)?);
            }
            choices.push(self.add(Term::Sequence(sequence)));
            if !(self.continues() && self.eat("/")) {
                return Ok(choices);
            }
        }
    }

    fn repetition(&mut self, depth: usize) -> Result<usize, Error> {
        let end = self.at;
        if !self.continues() {
            return Err(Error { cause: "the rule ends too soon".to_owned(), at: end..end });
        }
        let (start, least) = (self.at, self.number(10)?);
        let times = match self.eat("*") {
            true => Some(least.unwrap_or(0)..=self.number(10)?.unwrap_or(u32::MAX)),
            false => least.map(|count| count..=count),
        };
        if times.as_ref().is_some_and(RangeInclusive::is_empty) {
            return Err(Error {
                cause: "the least is above the most".to_owned(),
                at: start..self.at,
            });
        }
        let element = self.element(depth)?;
        let term = self.add(element);
        Ok(times.map_or(term, |times| self.add(Term::Repeat { term, times })))
    }

    fn element(&mut self, depth: usize) -> Result<Term, Error> {
        let start = self.at;
        for (open, close) in [("(", ")"), ("[", "]")] {
            if self.eat(open) {
                let choice = Term::Choice(self.choices(depth + 1)?);
                if !(self.continues() && self.eat(close)) {
                    let cause = format!("this `{open}` has no `{close}`");
                    return Err(Error { cause, at: start..start + 1 });
                }
                let optional = open == "[";
                return Ok(if optional {
                    Term::Repeat { term: self.add(choice), times: 0..=1 }
                } else {
                    choice
                });
            }
        }
        for (open, any_case) in [("\"", true), ("%i\"", true), ("%s\"", false)] {
            if self.eat(open) {
                return Ok(Term::Text { text: self.until('"', start)?.to_owned(), any_case });
            }
        }
        for (open, radix) in [("%x", 16), ("%d", 10), ("%b", 2)] {
            if self.eat(open) {
                return self.points(radix, start);
            }
        }
        if self.eat("<") {
            self.until('>', start)?;
            return Ok(Term::Prose(start..self.at));
        }
        let name = self.name();
        let name = name.ok_or_else(|| {
            self.error("expected a rule's name, a string, a `%` value or a bracket")
        })?;
        Ok(Term::Rule { name: name.to_ascii_lowercase(), at: start..self.at })
    }

    fn points(&mut self, radix: u32, start: usize) -> Result<Term, Error> {
        let mut points = vec![self.point(radix)?];
        let last = if self.eat("-") { Some(self.point(radix)?) } else { None };
        while last.is_none() && self.eat(".") {
            points.push(self.point(radix)?);
        }
        let term = match last {
            Some(last) => {
                let range = points[0]..=last;
                range.clone().find_map(char::from_u32).map(|_| Term::Point(range))
            }
            None => Option::<String>::from_iter(points.into_iter().map(char::from_u32))
                .map(|text| Term::Text { text, any_case: false }),
        };
        term.ok_or(Error {
            cause: "this stands for no Unicode character".to_owned(),
            at: start..self.at,
        })
    }

    fn point(&mut self, radix: u32) -> Result<u32, Error> {
        let start = self.at;
        match self.number(radix)? {
            Some(point @ ..=0x10_FFFF) => Ok(point),
            Some(_) => {
                Err(Error { cause: "this is above U+10FFFF".to_owned(), at: start..self.at })
            }
            None => Err(self.error("expected a digit")),
        }
    }

    fn number(&mut self, radix: u32) -> Result<Option<u32>, Error> {
        let (start, digits) = (self.at, self.take(|c| c.is_digit(radix)));
        let number = (!digits.is_empty()).then(|| u32::from_str_radix(digits, radix)).transpose();
        number
            .map_err(|_| Error { cause: "this number is too large".to_owned(), at: start..self.at })
    }

    fn name(&mut self) -> Option<&'a str> {
        self.peek().filter(char::is_ascii_alphabetic)?;
        Some(self.take(|c| c.is_ascii_alphanumeric() || c == '-'))
    }

    fn until(&mut self, close: char, start: usize) -> Result<&'a str, Error> {
        let inside = self.take(|c| c != close && c != '\n');
        match self.eat(&close.to_string()) {
            true => Ok(inside),
            false => Err(Error {
                cause: format!("this line has no closing `{close}`"),
                at: start..start + 1,
            }),
        }
    }

    /// Moves to the next token, and says whether that belongs to the same rule.
    fn continues(&mut self) -> bool {
        self.skip_blanks();
        let blanks = self.text[..self.at].trim_end_matches([' ', '\t']);
        self.peek().is_some() && !(blanks.ends_with('\n') && self.at - blanks.len() <= self.margin)
    }

    fn column(&self) -> usize {
        self.at - self.text[..self.at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn skip_blanks(&mut self) {
        self.take(|c| c.is_ascii_whitespace());
        while self.eat(";") {
            self.take(|c| c != '\n');
            self.take(|c| c.is_ascii_whitespace());
        }
    }

    fn peek(&self) -> Option<char> {
        self.text[self.at..].chars().next()
    }

    fn eat(&mut self, word: &str) -> bool {
        let next = self.text.get(self.at..self.at + word.len());
        let found = next.is_some_and(|next| next.eq_ignore_ascii_case(word));
        self.at += if found { word.len() } else { 0 };
        found
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn add(&mut self, term: Term) -> usize {
        self.rules.terms.push(term);
        self.rules.terms.len() - 1
    }

    fn error(&self, cause: &str) -> Error {
        Error { cause: cause.to_owned(), at: self.at..self.at }
    }
}

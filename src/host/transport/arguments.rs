//! What a plain program is given: an input's fields as arguments, as stdin and as a file.

use std::borrow::Cow;

use crate::config::{Argument, Encoding, Piece, pieces};
use crate::json::{Kind, Node, Pointer, Value};

#[derive(Clone, Copy)]
pub struct Fields<'a>(pub Node<'a>);

impl<'a> Fields<'a> {
    fn field(self, pointer: &Pointer) -> Result<Node<'a>, String> {
        self.0
            .at(pointer)
            .ok_or_else(|| format!("the input has no {pointer}, which the command needs"))
    }

    /// A field's text. A lone surrogate has no UTF-8, and is refused rather than replaced.
    fn text(self, pointer: &Pointer) -> Result<Cow<'a, str>, String> {
        let node = self.field(pointer)?;
        match node.to_value() {
            Value::String(text) if text.as_str().is_none() => {
                Err(format!("{pointer} holds a lone surrogate, which has no UTF-8"))
            }
            _ => Ok(node.to_plain()),
        }
    }

    pub fn encode(self, pointer: &Pointer, encoding: Encoding) -> Result<Vec<u8>, String> {
        match encoding {
            Encoding::Text => Ok(self.text(pointer)?.as_bytes().to_vec()),
            Encoding::Json => Ok(self.field(pointer)?.compact().into_bytes()),
            Encoding::Bytes => hex::decode(&*self.text(pointer)?)
                .map_err(|error| format!("{pointer} is not hex: {error}")),
        }
    }

    /// Replaces `{/pointer}` and `{file}` in a word. What is put in is not looked at again.
    pub fn fill(self, word: &str, file: Option<&str>) -> Result<String, String> {
        let filled = pieces(word).into_iter().map(|piece| match piece {
            Piece::Text(text) => Ok(text.into()),
            Piece::File => Ok(file.unwrap_or("{file}").into()),
            Piece::Field(pointer) => self.text(&pointer.parse()?),
        });
        filled.collect()
    }

    pub fn arguments(self, list: &[Argument], file: Option<&str>) -> Result<Vec<String>, String> {
        let mut words = Vec::new();
        for argument in list {
            match argument {
                Argument::Word(word) => words.push(self.fill(word, file)?),
                Argument::Choice(choice) => {
                    let is_set = self.0.at(&choice.field).is_some_and(|field| {
                        field.kind() != Kind::Null && field.as_bool() != Some(false)
                    });
                    let chosen = if is_set { &choice.then } else { &choice.otherwise };
                    words.extend(self.arguments(chosen, file)?);
                }
            }
        }
        Ok(words)
    }
}

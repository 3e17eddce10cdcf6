//! Where the containers near the top of a text end, noted while it is checked. Without it, going
//! down to a file's records would read all of them again at each level.

use std::cell::Cell;

use super::scan::value_end;
use super::{Kind, Node};

/// Down to the values of a record in a list in an object.
const LEVELS: usize = 3;
/// A shorter container is as quick to read again. So an outline is never larger than its text.
const SHORTEST: usize = 64;

/// It holds for the text that it was made of, for as long as that lives.
#[derive(Default)]
pub struct Outline {
    /// The address and the length of each, in the order of the text.
    spans: Vec<(usize, usize)>,
    /// The one after the last that was found, since they are mostly asked for in order.
    next: Cell<usize>,
}

impl Outline {
    /// Notes that `rest` starts with a container, and gives what [`Outline::close`] needs.
    pub(super) fn open(&mut self, depth: usize, rest: &[u8]) -> Option<usize> {
        (1..=LEVELS).contains(&depth).then(|| {
            self.spans.push((rest.as_ptr().addr(), 0));
            self.spans.len() - 1
        })
    }

    pub(super) fn close(&mut self, opened: usize, length: usize) {
        match length {
            0..SHORTEST => self.spans.truncate(opened),
            _ => self.spans[opened].1 = length,
        }
    }

    /// The same as [`Node::items`].
    pub fn items<'a>(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        node.children(Kind::Array, |bytes, start| self.end(bytes, start))
    }

    /// The same as [`Node::members`].
    pub fn members<'a>(&self, node: Node<'a>) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        let mut children = node.children(Kind::Object, |bytes, start| self.end(bytes, start));
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    #[inline]
    fn end(&self, bytes: &[u8], start: usize) -> usize {
        let noted = matches!(bytes[start], b'{' | b'[').then(|| self.length(&bytes[start..]));
        noted.flatten().map_or_else(|| value_end(bytes, start), |length| start + length)
    }

    fn length(&self, rest: &[u8]) -> Option<usize> {
        let (address, next) = (rest.as_ptr().addr(), self.next.get());
        let index = match (self.spans.get(next.wrapping_sub(1)), self.spans.get(next)) {
            (_, Some((after, _))) if *after == address => next,
            (Some((before, _)), Some((after, _))) if *before < address && address < *after => {
                return None;
            }
            _ => self.spans.binary_search_by_key(&address, |span| span.0).ok()?,
        };
        self.next.set(index + 1);
        Some(self.spans[index].1)
    }
}

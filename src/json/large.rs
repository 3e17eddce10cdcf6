//! Work on a large value that builds no tree of it.

use super::{Kind, Node, Text, Value};

impl Node<'_> {
    /// From this many bytes on, a value is better read as text than as a tree.
    pub const LARGE: usize = 1 << 16;
    /// Text is scanned once for each level that is entered, so deeper levels become trees after all.
    pub const TEXT_LEVELS: usize = 8;

    /// An object's key, with any lone surrogate kept.
    pub fn key(self) -> Text {
        Text::unescape(&self.0[1..self.0.len() - 1])
    }

    /// The same text as [`Value::canonical`].
    pub fn canonical(self) -> String {
        let mut out = String::with_capacity(self.0.len());
        self.write_canonical(0, &mut out);
        out
    }

    fn write_canonical(self, level: usize, out: &mut String) {
        let enter = level == 0 || self.0.len() >= Self::LARGE && level < Self::TEXT_LEVELS;
        match self.kind() {
            Kind::Array if enter => {
                out.push('[');
                for (index, item) in self.items().enumerate() {
                    out.push_str(if index == 0 { "" } else { "," });
                    item.write_canonical(level + 1, out);
                }
                out.push(']');
            }
            Kind::Object if enter => {
                let mut members = Vec::from_iter(self.members().map(|(key, it)| (key.key(), it)));
                members.sort_by(|left, right| left.0.cmp(&right.0));
                out.push('{');
                for (index, (key, value)) in members.into_iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { "," });
                    key.write(out);
                    out.push(':');
                    value.write_canonical(level + 1, out);
                }
                out.push('}');
            }
            Kind::String if !self.0.contains('\\') => out.push_str(self.0),
            _ => out.push_str(&Value::canonical(&self.to_value())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Node;

    #[test]
    fn a_large_value_has_the_canonical_form_of_its_tree() {
        let items = ["1.0, \"\\u00e9\", {\"b\": 1, \"a\": []}"; 3000].join(" , ");
        let text =
            format!(r#"{{"z": [{items}], "\ud800": 2, "k": 2e0, "k": 1, "a": [[{items}]]}}"#);
        let node = Node::parse(&text).unwrap();
        assert!(items.len() > Node::LARGE);
        assert_eq!(node.canonical(), node.to_value().canonical());
    }
}

//! `init` and `new-adapter`.

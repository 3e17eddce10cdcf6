//! Gates that read files and git, and mutants that test the gates.

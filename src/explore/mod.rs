//! Finding what no vector holds: fuzzing, shrinking and bisecting.

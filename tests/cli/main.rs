//! Tests of the real binary, a module for each feature.

mod bone;
mod comparing;
mod isolation;
mod stress;
mod support;

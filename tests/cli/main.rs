//! Tests of the real binary, a module for each feature.

mod bone;
mod caching;
mod check;
mod checkers;
mod comparing;
mod grade;
mod html;
mod isolation;
mod junit;
mod packages;
mod regen;
mod stress;
mod support;

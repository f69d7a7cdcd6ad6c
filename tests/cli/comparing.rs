//! comparing

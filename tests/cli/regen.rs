//! regen

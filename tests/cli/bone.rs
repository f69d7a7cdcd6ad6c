//! bone

//! `league`.

//! What a device needs besides the search.

pub mod image;

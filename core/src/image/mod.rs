//! A player as bytes in flash.

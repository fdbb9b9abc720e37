//! Reading PGN.

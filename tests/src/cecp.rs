//! CECP, as an engine and as a host.

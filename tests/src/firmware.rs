//! `flash`, and the firmware in an emulator.

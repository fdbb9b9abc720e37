//! The Chess Engine Communication Protocol of XBoard, version 2.

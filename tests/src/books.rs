//! `book`, and playing from books and lists of openings.

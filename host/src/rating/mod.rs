//! Ratings from the results of many games.

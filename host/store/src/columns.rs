//! Columns that runs and leagues have in common.

use broodmate_core::Side;
use broodmate_core::game::{Reason, Verdict};
use rusqlite::Row;

/// Reads a column that holds 0 for the first side, 1 for the second, or NULL.
pub(crate) fn side_in(row: &Row<'_>, column: &str) -> rusqlite::Result<Option<Side>> {
    Ok(row.get::<_, Option<bool>>(column)?.map(|is_second| Side::BOTH[usize::from(is_second)]))
}

/// Reads the `winner`, `margin` and `reason` of a game. Returns `None` for an unknown reason.
pub(crate) fn verdict_in(row: &Row<'_>) -> rusqlite::Result<Option<Verdict>> {
    let name: String = row.get("reason")?;
    let Some(&reason) = Reason::ALL.iter().find(|reason| reason.name() == name) else {
        return Ok(None);
    };
    let mut verdict = Verdict::draw(reason).by(row.get("margin")?);
    verdict.winner = side_in(row, "winner")?;
    Ok(Some(verdict))
}

//! Row checksums. A table's `checksum` column covers the columns before it. It is NULL or absent in
//! rows of older formats, which pass unchecked.

use broodmate_base::Digest;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Result, Row, ToSql, params_from_iter};

fn add(digest: Digest, value: ValueRef<'_>) -> Digest {
    match value {
        ValueRef::Integer(integer) => digest.with(integer.to_le_bytes()),
        // SQLite may store -0.0 as 0.0. Adding 0.0 normalises it in the same way.
        ValueRef::Real(real) => digest.with((real + 0.0).to_le_bytes()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => digest.with([0]).with(bytes),
        ValueRef::Null => digest.with([]),
    }
}

/// The checksum of the first `count` columns of `row`.
fn of_columns(row: &Row<'_>, count: usize) -> i64 {
    let values = (0..count).map(|column| row.get_ref_unwrap(column));
    values.fold(Digest::default(), add).bits().cast_signed()
}

/// The checksum of a row of these values.
pub(crate) fn of(connection: &Connection, values: &[&dyn ToSql]) -> Result<i64> {
    // SQLite hands each value back as it would store it.
    let query = format!("SELECT {}", vec!["?"; values.len()].join(", "));
    connection.prepare_cached(&query)?.query_row(values, |row| Ok(of_columns(row, values.len())))
}

/// Runs `verb_and_table`, such as `INSERT INTO games`, with `values` and then their checksum.
pub(crate) fn insert(
    connection: &Connection,
    verb_and_table: &str,
    values: &[&dyn ToSql],
) -> Result<()> {
    let (checksum, marks) = (of(connection, values)?, "?, ".repeat(values.len()));
    let mut insert = connection.prepare_cached(&format!("{verb_and_table} VALUES ({marks}?)"))?;
    insert.execute(params_from_iter(values.iter().copied().chain([&checksum as _]))).map(drop)
}

/// The checksum that `row` was stored with.
pub(crate) fn stored(row: &Row<'_>) -> Result<Option<i64>> {
    row.as_ref().column_index("checksum").map_or(Ok(None), |column| row.get(column))
}

/// Whether `row`, which starts with all the columns of its table, is as it was written.
pub(crate) fn is_valid(row: &Row<'_>) -> bool {
    let Ok(end) = row.as_ref().column_index("checksum") else { return true };
    match row.get_ref_unwrap(end) {
        ValueRef::Null => true,
        stored => stored == ValueRef::Integer(of_columns(row, end)),
    }
}

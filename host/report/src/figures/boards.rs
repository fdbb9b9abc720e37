//! A genome's piece-square tables, as heat maps.

use broodmate_core::genome::{Axis, Gene};
use broodmate_core::species::BasisTerm;
use broodmate_core::{File, Rank, Square};
use broodmate_model::Individual;
use maud::{Markup, html};

/// A value for each square that the piece can occupy.
struct Table {
    title: String,
    squares: Vec<(Square, f32)>,
}

pub(crate) fn section(champion: &Individual) -> Markup {
    let (weights, size) = (weights(champion), champion.species().game().size());
    let tables = champion.species().blueprint().layout().flat_map(|(gene, range)| {
        let weights = &weights[range];
        full_tables(gene, weights).into_iter().chain(symmetric_tables(gene, weights, size))
    });
    let tables: Vec<Table> = tables.collect();
    html! {
        @if !tables.is_empty() {
            h2 { "Square tables" }
            p.note {
                "The champion's piece-square tables, seen from its own side of the board. "
                "Each number is a square's value minus its table's mean: orange is better, and blue is worse."
            }
            div.figures.boards { @for table in &tables { (heat_map(table, size)) } }
        }
    }
}

/// The effective weights: a weight built from basis terms is the sum of `factor * value` over them.
fn weights(champion: &Individual) -> Vec<f32> {
    let (values, terms) = (champion.genome().values(), champion.species().basis_terms());
    let mut weights = values.to_vec();
    for term in &terms {
        weights[2 * term.to.index()..][..2].fill(0.0);
    }
    for BasisTerm { from, to, factor } in terms {
        for stage in 0..2 {
            weights[2 * to.index() + stage] += factor * values[2 * from.index() + stage];
        }
    }
    weights
}

/// The tables of parameters that have a value for each of the 64 squares.
fn full_tables(gene: &Gene, weights: &[f32]) -> Vec<Table> {
    let name = gene.name.trim_end_matches(" Gene").trim_end_matches(" Table");
    let can_occupy =
        |square: &Square| !name.starts_with("Pawn") || (1..7).contains(&square.rank().index());
    let mut tables = Vec::new();
    for (parameter, range) in gene.layout().filter(|(parameter, _)| {
        matches!(parameter.axes, [Axis::Squares] | [Axis::Squares, Axis::Names(_)])
    }) {
        let count = parameter.size() / 64;
        tables.extend((0..count).map(|table| {
            let key = parameter.key(table).to_string();
            let value =
                |square: Square| (square, weights[range.start + square.index() * count + table]);
            Table {
                title: format!(
                    "{name}{}",
                    key[parameter.name.len() + " a1".len()..].to_lowercase()
                ),
                squares: (0..64).map(Square::from_index).filter(can_occupy).map(value).collect(),
            }
        }));
    }
    tables
}

/// The tables of a gene with eightfold symmetry, where a parameter like `Square c2` covers all its
/// rotations and reflections.
fn symmetric_tables(gene: &Gene, weights: &[f32], size: usize) -> Vec<Table> {
    let Some(corner) = gene.parameters.iter().find(|parameter| parameter.name == "Square a1")
    else {
        return Vec::new();
    };
    let index_of = |square: Square| {
        let [a, b] =
            [square.file().index(), square.rank().index()].map(|line| line.min(size - 1 - line));
        let name = format!(
            "Square {}",
            Square::new(File::from_index(a.max(b)), Rank::from_index(a.min(b)))
        );
        gene.layout()
            .find(|(parameter, _)| parameter.name == name)
            .map(|(_, range)| (square, range.start))
    };
    let on_board = |square: &Square| square.file().index().max(square.rank().index()) < size;
    let indices: Vec<_> =
        (0..64).map(Square::from_index).filter(on_board).filter_map(index_of).collect();
    let table = |table: usize| Table {
        title: format!(
            "Stones{}",
            corner.key(table).to_string()[corner.name.len()..].to_lowercase()
        ),
        squares: indices.iter().map(|&(square, index)| (square, weights[index + table])).collect(),
    };
    (0..corner.size()).map(table).collect()
}

fn heat_map(Table { title, squares }: &Table, size: usize) -> Markup {
    const CELL: usize = 30;
    const MARGIN: usize = 16;
    let mean = squares.iter().map(|&(_, value)| value).sum::<f32>() / squares.len() as f32;
    let max_offset = squares.iter().map(|&(_, value)| (value - mean).abs()).fold(1e-6, f32::max);
    let (left, top) = (|file| MARGIN + file * CELL, |rank| (size - 1 - rank) * CELL);
    let whole = size * CELL + MARGIN;
    html! {
        figure {
            h3 { (title) }
            svg.heat viewBox={ "0 0 " (whole) " " (whole) } role="img" aria-label=(title) {
                rect.ground x=(MARGIN) width=(size * CELL) height=(size * CELL) {}
                @for &(square, value) in squares {
                    @let (x, y, offset) = (left(square.file().index()), top(square.rank().index()), value - mean);
                    rect.better[offset > 0.0] x=(x) y=(y) width=(CELL) height=(CELL)
                        opacity=(format!("{:.2}", 0.85 * offset.abs() / max_offset)) {}
                    text x=(x + CELL / 2) y=(y + CELL / 2) { (offset.round() as i64) }
                }
                @for line in 0..size {
                    text.edge x=(left(line) + CELL / 2) y=(whole - MARGIN / 2) { (File::from_index(line)) }
                    text.edge x=(MARGIN / 2 - 2) y=(top(line) + CELL / 2) { (Rank::from_index(line)) }
                }
            }
            figcaption { "Around a mean of " (mean.round() as i64) "." }
        }
    }
}

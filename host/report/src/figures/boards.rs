//! A genome's square tables, as heat maps on a board.

use broodmate_core::genome::{Axis, Gene};
use broodmate_core::species::BasisTerm;
use broodmate_core::{File, Rank, Square};
use broodmate_model::Individual;
use maud::{Markup, html};

/// A value for each square that matters.
struct Table {
    title: String,
    squares: Vec<(Square, f32)>,
}

pub fn section(champion: &Individual) -> Markup {
    let (weights, size) = (weights(champion), champion.species().game().size());
    let tables = champion.species().blueprint().layout().flat_map(|(gene, place)| {
        let weights = &weights[place];
        whole_tables(gene, weights).into_iter().chain(folded_tables(gene, weights, size))
    });
    let tables: Vec<Table> = tables.collect();
    html! {
        @if !tables.is_empty() {
            h2 { "Square tables" }
            p.note {
                "Where the champion likes to stand, seen from its own end of the board. "
                "Each number is a square's value less its table's mean: orange is better, and blue is worse."
            }
            div.figures.boards { @for table in &tables { (heat_map(table, size)) } }
        }
    }
}

/// The genome's values, with each weight made up of all that feeds it.
fn weights(champion: &Individual) -> Vec<f32> {
    let (values, links) = (champion.genome().values(), champion.species().basis_terms());
    let mut weights = values.to_vec();
    for link in &links {
        weights[2 * link.to.index()..][..2].fill(0.0);
    }
    for BasisTerm { from, to, factor } in links {
        for stage in 0..2 {
            weights[2 * to.index() + stage] += factor * values[2 * from.index() + stage];
        }
    }
    weights
}

/// Those of parameters that have a value for every square.
fn whole_tables(gene: &Gene, weights: &[f32]) -> Vec<Table> {
    let name = gene.name.trim_end_matches(" Gene").trim_end_matches(" Table");
    let can_stand =
        |square: &Square| !name.starts_with("Pawn") || (1..7).contains(&square.rank().index());
    let mut tables = Vec::new();
    for (parameter, place) in gene
        .layout()
        .filter(|(own, _)| matches!(own.axes, [Axis::Squares] | [Axis::Squares, Axis::Names(_)]))
    {
        let count = parameter.size() / 64;
        tables.extend((0..count).map(|table| {
            let key = parameter.key(table).to_string();
            let value =
                |square: Square| (square, weights[place.start + square.index() * count + table]);
            Table {
                title: format!(
                    "{name}{}",
                    key[parameter.name.len() + " a1".len()..].to_lowercase()
                ),
                squares: (0..64).map(Square::from_index).filter(can_stand).map(value).collect(),
            }
        }));
    }
    tables
}

/// Those with a parameter like `Square c2` for all the squares that it can be turned or reflected into.
fn folded_tables(gene: &Gene, weights: &[f32], size: usize) -> Vec<Table> {
    let Some(corner) = gene.parameters.iter().find(|own| own.name == "Square a1") else {
        return Vec::new();
    };
    let place_of = |square: Square| {
        let [a, b] =
            [square.file().index(), square.rank().index()].map(|line| line.min(size - 1 - line));
        let name = format!(
            "Square {}",
            Square::new(File::from_index(a.max(b)), Rank::from_index(a.min(b)))
        );
        gene.layout().find(|(own, _)| own.name == name).map(|(_, place)| (square, place.start))
    };
    let on_board = |square: &Square| square.file().index().max(square.rank().index()) < size;
    let places: Vec<_> =
        (0..64).map(Square::from_index).filter(on_board).filter_map(place_of).collect();
    let table = |table: usize| Table {
        title: format!(
            "Stones{}",
            corner.key(table).to_string()[corner.name.len()..].to_lowercase()
        ),
        squares: places.iter().map(|&(square, place)| (square, weights[place + table])).collect(),
    };
    (0..corner.size()).map(table).collect()
}

fn heat_map(Table { title, squares }: &Table, size: usize) -> Markup {
    const EDGE: usize = 30;
    const MARGIN: usize = 16;
    let mean = squares.iter().map(|&(_, value)| value).sum::<f32>() / squares.len() as f32;
    let reach = squares.iter().map(|&(_, value)| (value - mean).abs()).fold(1e-6, f32::max);
    let (left, top) = (|file| MARGIN + file * EDGE, |rank| (size - 1 - rank) * EDGE);
    let whole = size * EDGE + MARGIN;
    html! {
        figure {
            h3 { (title) }
            svg.heat viewBox={ "0 0 " (whole) " " (whole) } role="img" aria-label=(title) {
                rect.ground x=(MARGIN) width=(size * EDGE) height=(size * EDGE) {}
                @for &(square, value) in squares {
                    @let (x, y, lead) = (left(square.file().index()), top(square.rank().index()), value - mean);
                    rect.better[lead > 0.0] x=(x) y=(y) width=(EDGE) height=(EDGE)
                        opacity=(format!("{:.2}", 0.85 * lead.abs() / reach)) {}
                    text x=(x + EDGE / 2) y=(y + EDGE / 2) { (lead.round() as i64) }
                }
                @for line in 0..size {
                    text.edge x=(left(line) + EDGE / 2) y=(whole - MARGIN / 2) { (File::from_index(line)) }
                    text.edge x=(MARGIN / 2 - 2) y=(top(line) + EDGE / 2) { (Rank::from_index(line)) }
                }
            }
            figcaption { "Around a mean of " (mean.round() as i64) "." }
        }
    }
}

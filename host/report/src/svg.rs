//! Plots as an SVG file of their own.

use broodmate_base::output::{self, FileKind};
use maud::html;

use crate::plot::{Plot, SIZE};

const MARK: &str = "broodmate-plots";
const MAX_COLUMNS: usize = 3;
const ROW_HEIGHT: usize = 40;

/// Recognises a file from [`svg_file`].
pub const SVG_FILE: FileKind = FileKind {
    name: "a plot of Broodmate",
    matches: |path| String::from_utf8_lossy(&output::head(path)).contains(MARK),
};

/// A grid of `plots`, each with its title above it and its legend below.
pub fn svg_file(plots: &[(String, Plot)]) -> String {
    let (columns, [width, plot_height]) =
        (plots.len().clamp(1, MAX_COLUMNS), [SIZE.0, SIZE.1].map(|size| size as usize));
    let legend_rows =
        plots.iter().map(|(_, plot)| plot.legend().count().div_ceil(2)).max().unwrap_or(0);
    let height = plot_height + ROW_HEIGHT * (2 + legend_rows);
    let whole = [width * columns, height * plots.len().div_ceil(columns)];
    let file = html! {
        svg class=(MARK) xmlns="http://www.w3.org/2000/svg" width=(whole[0] * 3 / 4) height=(whole[1] * 3 / 4)
            viewBox=(format!("0 0 {} {}", whole[0], whole[1])) font-family="sans-serif" font-size="24" {
            rect width="100%" height="100%" fill="white" {}
            @for (index, (title, plot)) in plots.iter().enumerate() {
                g transform=(format!("translate({} {})", index % columns * width, index / columns * height)) {
                    text x="110" y="36" font-size="28" font-weight="bold" { (title) }
                    g transform=(format!("translate(0 {ROW_HEIGHT})")) { @if let Some(svg) = plot.svg() { (svg) } }
                    @for (place, (label, colour)) in plot.legend().enumerate() {
                        @let (x, y) = (60 + place % 2 * 370, plot_height + ROW_HEIGHT * (2 + place / 2));
                        rect x=(x) y=(y - 12) width="30" height="8" fill=(colour) {}
                        text x=(x + 40) y=(y) { (label) }
                    }
                }
            }
        }
    };
    file.into_string() + "\n"
}

//! The plot of strength against breeding time.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

const BLUE: RGBColor = RGBColor(0x25, 0x63, 0xEB);
const GREY: RGBColor = RGBColor(0x6B, 0x72, 0x80);
const FONT: (&str, u32) = ("sans-serif", 21);
/// The labelled ticks of the time axis.
const TIMES: [(f64, &str); 5] =
    [(10.0, "10 s"), (60.0, "1 min"), (600.0, "10 min"), (1800.0, "30 min"), (14_400.0, "4 h")];

/// A champion, with the low end of its interval, its Elo and the high end.
pub struct Point {
    pub seconds: f64,
    pub elo: [f64; 3],
}

/// Another engine.
pub struct Level {
    pub name: &'static str,
    pub elo: f64,
}

pub fn draw(path: &Path, points: &[Point], levels: &[Level]) -> Result<(), Box<dyn Error>> {
    let elos = || {
        points
            .iter()
            .flat_map(|point| point.elo)
            .filter(|elo| elo.is_finite())
            .chain(levels.iter().map(|level| level.elo))
    };
    let (bottom, top) = (elos().fold(0.0, f64::min) - 50.0, elos().fold(0.0, f64::max) + 90.0);
    let (left, right) = (3.0, 1.5 * points.last().ok_or("there are no points")?.seconds);
    let labelled = TIMES.iter().map(|&(seconds, _)| seconds).filter(|&seconds| seconds < right);

    let area = SVGBackend::new(path, (800, 460)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .x_label_area_size(52)
        .y_label_area_size(84)
        .build_cartesian_2d(
            (left..right).log_scale().with_key_points(labelled.collect()),
            bottom..top,
        )?;
    let label =
        |at: &f64| TIMES.iter().find(|(seconds, _)| seconds == at).map_or("", |time| time.1).into();
    chart
        .configure_mesh()
        .disable_mesh()
        .label_style(FONT)
        .x_label_formatter(&label)
        .y_label_formatter(&|elo| format!("{elo:.0}"))
        .x_desc("Breeding from blank, on two cores")
        .y_desc("Elo over Glaurung, at 3 s a game")
        .draw()?;

    let canvas = chart.plotting_area();
    for &Level { name, elo } in levels {
        canvas.draw(&PathElement::new([(left, elo), (right, elo)], GREY))?;
        let is_crowded = levels.iter().any(|other| other.elo > elo && other.elo < elo + 80.0);
        let text =
            Text::new(name, (8, if is_crowded { 5 } else { -20 }), FONT.into_font().color(&GREY));
        canvas.draw(&(EmptyElement::at((left, elo)) + text))?;
    }
    let line: Vec<_> = points.iter().map(|point| (point.seconds, point.elo[1])).collect();
    canvas.draw(&PathElement::new(line, BLUE.stroke_width(3)))?;
    for &Point { seconds, elo: [low, elo, high] } in points {
        canvas.draw(&PathElement::new(
            [(seconds, low.max(bottom)), (seconds, high.min(top))],
            BLUE.mix(0.5).stroke_width(3),
        ))?;
        canvas.draw(&Circle::new((seconds, elo), 5, BLUE.filled()))?;
    }
    Ok(area.present()?)
}

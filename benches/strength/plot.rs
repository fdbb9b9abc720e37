//! The plot of strength against breeding time.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

const BLUE: RGBColor = RGBColor(0x25, 0x63, 0xEB);
const GREY: RGBColor = RGBColor(0x6B, 0x72, 0x80);
const FONT: (&str, u32) = ("sans-serif", 21);
/// The labelled ticks of the time axis.
const MINUTES: [f64; 5] = [1.0, 2.0, 8.0, 32.0, 128.0];

/// A champion, with the low end of its interval, its Elo and the high end.
pub struct Point {
    pub minutes: f64,
    pub elo: [f64; 3],
}

/// The champions of one version, in order.
pub struct Curve {
    pub name: &'static str,
    pub points: Vec<Point>,
}

pub fn draw(path: &Path, curves: &[Curve; 2], clock: &str) -> Result<(), Box<dyn Error>> {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let elos = || points().flat_map(|point| point.elo).filter(|elo| elo.is_finite());
    let (bottom, top) = (elos().fold(0.0, f64::min) - 30.0, elos().fold(0.0, f64::max) + 30.0);
    let (left, right) = (0.8, 1.3 * points().map(|point| point.minutes).fold(1.0, f64::max));
    let labelled = MINUTES.into_iter().filter(|&minutes| minutes < right);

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
    chart
        .configure_mesh()
        .disable_mesh()
        .label_style(FONT)
        .x_label_formatter(&|minutes| format!("{minutes:.0}"))
        .y_label_formatter(&|elo| format!("{elo:.0}"))
        .x_desc("Minutes of breeding from blank, on two cores")
        .y_desc(format!("Elo over 0.1.0's champion, at {clock}"))
        .draw()?;

    let canvas = chart.plotting_area();
    for (Curve { name, points }, colour) in curves.iter().zip([BLUE, GREY]) {
        let line = Vec::from_iter(points.iter().map(|point| (point.minutes, point.elo[1])));
        let label = Text::new(*name, (-135, 42), FONT.into_font().color(&colour));
        canvas.draw(&(EmptyElement::at(*line.last().ok_or("a curve is empty")?) + label))?;
        canvas.draw(&PathElement::new(line, colour.stroke_width(3)))?;
        for &Point { minutes, elo: [low, elo, high] } in points {
            let interval = [(minutes, low.max(bottom)), (minutes, high.min(top))];
            canvas.draw(&PathElement::new(interval, colour.mix(0.5).stroke_width(3)))?;
            canvas.draw(&Circle::new((minutes, elo), 5, colour.filled()))?;
        }
    }
    Ok(area.present()?)
}

//! One plot, as a figure with an inline SVG.

use std::error::Error;
use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use plotters::prelude::*;

use crate::numbers::short;

/// Twice the displayed size, since plotters rounds to whole pixels.
pub(crate) const SIZE: (u32, u32) = (800, 480);
const FONT: (&str, u32) = ("sans-serif", 30);

/// Colours that suit light and dark pages. The style sheet recolours [`BLACK`] to match the text.
const PALETTE: [RGBColor; 10] = [
    RGBColor(0x3B, 0x82, 0xF6),
    RGBColor(0xF0, 0x76, 0x2B),
    RGBColor(0x14, 0xA3, 0x7F),
    RGBColor(0xDB, 0x4C, 0xA2),
    RGBColor(0x93, 0x70, 0xEB),
    RGBColor(0xC9, 0xA1, 0x00),
    RGBColor(0x1C, 0xB0, 0xCE),
    RGBColor(0xE0, 0x45, 0x45),
    RGBColor(0x7C, 0xA8, 0x2E),
    RGBColor(0x8B, 0x94, 0x9E),
];

/// A point, with any interval around it.
#[derive(Clone, Copy)]
pub struct Point {
    x: f64,
    y: f64,
    low: f64,
    high: f64,
}

impl Point {
    /// A point with no interval.
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, low: y, high: y }
    }

    /// Adds an interval of `y`.
    #[must_use]
    pub fn within(self, low: f64, high: f64) -> Self {
        Self { low, high, ..self }
    }
}

/// How a series is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// A line, with a band from each point's `low` to its `high`.
    Line,
    /// A thin, translucent line and band, for plots with many series.
    Faint,
    /// Joined points with error bars.
    ErrorBars,
    /// Columns of this width.
    Columns(f64),
    /// Dots of this radius.
    Dots(u32),
}

struct Series {
    /// An empty label keeps the series out of the legend.
    label: String,
    style: Style,
    colour: RGBColor,
    points: Vec<Point>,
}

/// Some series on one pair of axes.
pub struct Plot {
    axes: [String; 2],
    series: Vec<Series>,
    /// The x coordinates of vertical marker lines.
    markers: Vec<f64>,
    from_zero: bool,
}

impl Plot {
    /// An empty plot with these names on its axes.
    pub fn new(x: &str, y: &str) -> Self {
        Self {
            axes: [x.into(), y.into()],
            series: Vec::new(),
            markers: Vec::new(),
            from_zero: false,
        }
    }

    /// Keeps zero on the y axis.
    pub(crate) fn with_zero(self) -> Self {
        Self { from_zero: true, ..self }
    }

    pub(crate) fn with_markers(self, markers: impl Iterator<Item = f64>) -> Self {
        Self { markers: markers.collect(), ..self }
    }

    /// Adds a series in the next colour.
    pub fn add(
        &mut self,
        label: impl ToString,
        style: Style,
        points: impl IntoIterator<Item = Point>,
    ) {
        self.add_in(self.series.len(), label, style, points);
    }

    pub(crate) fn add_in(
        &mut self,
        colour: usize,
        label: impl ToString,
        style: Style,
        points: impl IntoIterator<Item = Point>,
    ) {
        let is_finite = |point: &Point| {
            // An error bar may have an open end.
            let ends = if style == Style::ErrorBars { 0.0 } else { point.low + point.high };
            (point.x + point.y + ends).is_finite()
        };
        let points = points.into_iter().filter(is_finite).collect();
        let (label, colour) = (label.to_string(), PALETTE[colour % PALETTE.len()]);
        self.series.push(Series { label, style, colour, points });
    }

    /// The plot as an HTML figure. It is empty if there are no points.
    pub(crate) fn figure(&self, title: &str, caption: &str) -> Markup {
        let Some(svg) = self.svg() else { return html! {} };
        html! {
            figure {
                h3 { (title) }
                div.plot role="img" aria-label=(title) { (svg) }
                ul.legend {
                    @for (label, colour) in self.legend() { li style=(format!("--c:{colour}")) { (label) } }
                }
                figcaption { (caption) }
            }
        }
    }

    /// Each label of the legend, with its colour in CSS.
    pub(crate) fn legend(&self) -> impl Iterator<Item = (&str, String)> {
        let labelled = self.series.iter().filter(|series| !series.label.is_empty());
        labelled.map(|Series { label, colour: RGBColor(r, g, b), .. }| {
            (&**label, format!("#{r:02x}{g:02x}{b:02x}"))
        })
    }

    /// The plot alone, as an SVG element, unless it has no points.
    pub(crate) fn svg(&self) -> Option<Markup> {
        let mut svg = String::new();
        self.points().next()?;
        self.draw(&mut svg).ok().map(|()| PreEscaped(svg))
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(|series| &series.points)
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn Error>> {
        let x_range = span(self.points().map(|point| point.x), 0.02);
        let ends =
            self.points().flat_map(|point| [point.low, point.high]).filter(|y| y.is_finite());
        let mut y_range = span(ends.chain(self.from_zero.then_some(0.0)), 0.05);
        if self.from_zero && self.points().all(|point| point.low >= 0.0) {
            y_range.start = 0.0;
        }
        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin_top(14)
            .margin_right(26)
            .x_label_area_size(76)
            .y_label_area_size(110)
            .build_cartesian_2d(x_range.clone(), y_range.clone())?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.18))
            .axis_style(BLACK.mix(0.5))
            .label_style(FONT)
            .x_labels(7)
            .y_labels(7)
            .x_label_formatter(&|&x| short(x))
            .y_label_formatter(&|&y| short(y))
            .x_desc(&self.axes[0])
            .y_desc(&self.axes[1])
            .draw()?;

        // The more bands there are, the fainter each must be for the lines to show through.
        let (canvas, series_count) = (chart.plotting_area(), self.series.len());
        for &x in self.markers.iter().filter(|x| x_range.contains(x)) {
            canvas.draw(&PathElement::new(
                [(x, y_range.start), (x, y_range.end)],
                BLACK.stroke_width(2),
            ))?;
        }
        for &Series { style, colour, ref points, .. } in &self.series {
            let edge = |y: fn(&Point) -> f64| points.iter().map(move |point| (point.x, y(point)));
            let line = |stroke| {
                canvas.draw(&PathElement::new(Vec::from_iter(edge(|point| point.y)), stroke))
            };
            let band = |opacity| {
                let outline =
                    Vec::from_iter(edge(|point| point.low).chain(edge(|point| point.high).rev()));
                let is_visible = points
                    .iter()
                    .any(|point| point.high - point.low > (y_range.end - y_range.start) / 200.0);
                if is_visible {
                    canvas.draw(&Polygon::new(outline, colour.mix(opacity)))
                } else {
                    Ok(())
                }
            };
            let dots = |radius: u32| {
                edge(|point| point.y)
                    .try_for_each(|at| canvas.draw(&Circle::new(at, radius, colour.filled())))
            };
            match style {
                Style::Line | Style::Faint if points.len() == 1 => dots(6)?,
                Style::Line => band(if series_count > 4 { 0.07 } else { 0.16 })
                    .and(line(colour.stroke_width(4)))?,
                Style::Faint => band(if series_count > 32 { 0.01 } else { 0.03 })
                    .and(line(colour.mix(0.5).stroke_width(2)))?,
                Style::Dots(radius) => dots(radius)?,
                Style::ErrorBars => {
                    for &Point { x, low, high, .. } in points {
                        canvas.draw(&PathElement::new(
                            [(x, low.max(y_range.start)), (x, high.min(y_range.end))],
                            colour.mix(0.45).stroke_width(4),
                        ))?;
                        // An open end runs to the edge, and has an arrowhead.
                        for (end, edge, back) in
                            [(low, y_range.start, -18), (high, y_range.end, 18)]
                        {
                            if end.is_infinite() {
                                let head = [(0, 0), (-10, back), (10, back)];
                                let head = Polygon::new(head, colour.filled());
                                canvas.draw(&(EmptyElement::at((x, edge)) + head))?;
                            }
                        }
                    }
                    line(colour.stroke_width(4)).and(dots(6))?;
                }
                Style::Columns(width) => {
                    for &Point { x, y, .. } in points {
                        let corners = [(x - 0.42 * width, 0.0), (x + 0.42 * width, y)];
                        canvas.draw(&Rectangle::new(corners, colour.mix(0.6).filled()))?;
                    }
                }
            }
        }
        Ok(area.present()?)
    }
}

/// A non-empty range around `values`, with a margin of `padding` times its width at each end.
fn span(values: impl Iterator<Item = f64>, padding: f64) -> Range<f64> {
    let (low, high) =
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let size = low.abs().max(high.abs());
    let margin = match high - low {
        width if width > size / 500.0 && width > 1e-6 => padding * width,
        _ if size > 1e-6 => size / 10.0,
        _ => 1.0,
    };
    low - margin..high + margin
}

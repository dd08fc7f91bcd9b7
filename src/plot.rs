//! Line plots as SVG.

use std::ops::Range;

use plotters::prelude::*;

pub type PlotError = DrawingAreaErrorKind<std::io::Error>;

const COLOURS: [RGBColor; 2] = [RGBColor(31, 103, 170), RGBColor(214, 108, 22)];

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// Half the length of the error bar. Zero draws none.
    pub error: f64,
}

pub struct Series {
    pub name: &'static str,
    /// Points whose `y` is not finite are left out.
    pub points: Vec<Point>,
}

impl Series {
    fn drawable(&self) -> impl Iterator<Item = &Point> {
        self.points.iter().filter(|point| point.y.is_finite())
    }
}

fn padded_range(values: impl Iterator<Item = f64>) -> Range<f64> {
    let bounds = values.map(|value| (value, value)).reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
    let (low, high) = bounds.unwrap_or((0.0, 1.0));
    let padding = if high > low { (high - low) / 20.0 } else { low.abs().max(1e-3) / 2.0 };
    low - padding..high + padding
}

pub fn svg(x_label: &str, y_label: &str, all_series: &[Series]) -> Result<String, PlotError> {
    let points = || all_series.iter().flat_map(Series::drawable);
    let xs = padded_range(points().map(|point| point.x));
    let ys = padded_range(points().flat_map(|point| [point.y - point.error, point.y + point.error]));

    let mut text = String::new();
    let page = SVGBackend::with_string(&mut text, (760, 440)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart =
        ChartBuilder::on(&page).margin(16).x_label_area_size(44).y_label_area_size(76).build_cartesian_2d(xs, ys)?;
    chart.configure_mesh().max_light_lines(0).label_style(("sans-serif", 16)).x_desc(x_label).y_desc(y_label).draw()?;
    for (series, &colour) in all_series.iter().zip(COLOURS.iter().cycle()) {
        let line = LineSeries::new(series.drawable().map(|point| (point.x, point.y)), colour.filled().stroke_width(2));
        let sample = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2));
        chart.draw_series(line.point_size(3))?.label(series.name).legend(sample);
        let bar = |&Point { x, y, error }: &Point| ErrorBar::new_vertical(x, y - error, y, y + error, colour, 6);
        chart.draw_series(series.drawable().filter(|point| point.error > 0.0).map(bar))?;
    }
    chart.configure_series_labels().position(SeriesLabelPosition::UpperMiddle).label_font(("sans-serif", 16)).draw()?;
    page.present()?;
    drop((chart, page));
    Ok(text)
}

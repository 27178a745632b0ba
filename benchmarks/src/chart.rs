//! Charts, as SVG.

use anyhow::Result;
use plotters::prelude::*;

const SIZE: (u32, u32) = (480, 290);
const FONT: &str = "sans-serif";
const COLOURS: [RGBColor; 4] =
    [RGBColor(36, 86, 201), RGBColor(178, 106, 0), RGBColor(179, 38, 30), RGBColor(23, 102, 63)];
const GRID: RGBColor = RGBColor(227, 229, 234);

pub type Line<'a> = (&'a str, Vec<(f64, f64)>);

/// Both axes start at zero.
pub fn lines(title: &str, (across, up): (&str, &str), lines: &[Line]) -> Result<String> {
    let points = lines.iter().flat_map(|(_, points)| points);
    let (right, top) = points.fold((1.0, 1.0), |(x, y), point| (point.0.max(x), point.1.max(y)));
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(title, (FONT, 18))
            .margin(8)
            .x_label_area_size(38)
            .y_label_area_size(52)
            .build_cartesian_2d(0.0..right * 1.04, 0.0..top * 1.35)?;
        (chart.configure_mesh().x_desc(across).y_desc(up).x_labels(6).y_labels(6))
            .x_label_formatter(&short)
            .y_label_formatter(&short)
            .label_style((FONT, 14))
            .max_light_lines(0)
            .bold_line_style(GRID)
            .draw()?;
        for ((name, points), colour) in lines.iter().zip(COLOURS.into_iter().cycle()) {
            let style = colour.stroke_width(2);
            let dots = if points.len() > 20 { 0 } else { 2 };
            chart
                .draw_series(LineSeries::new(points.iter().copied(), style).point_size(dots))?
                .label(*name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        }
        (chart.configure_series_labels().position(SeriesLabelPosition::UpperLeft))
            .label_font((FONT, 14))
            .background_style(WHITE.mix(0.8))
            .draw()?;
    }
    Ok(svg)
}

fn short(value: &f64) -> String {
    ((value * 100.0).round() / 100.0).to_string()
}

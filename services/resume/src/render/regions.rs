//! Where each field of the resume is on the pages, so that a click on the preview can find it.
//!
//! A template puts `metadata(address)<field>` before a field's content, and `<field-end>` after it.

use serde::{Deserialize, Serialize};
use typst::foundations::Value;
use typst::introspection::{MetadataElem, Tag};
use typst::layout::{Frame, FrameItem, Point, Size, Transform};
use utoipa::ToSchema;

/// One line of one field, in points from the page's top left corner.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ResumeFieldRegion)]
pub struct Region {
    /// Such as `basics.name`, `<item id>.title`, or a section's or bullet's id.
    pub field: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Give it a document's pages in order, as a field can run on to the next.
#[derive(Default)]
pub struct Finder {
    open_field: Option<String>,
    regions: Vec<Region>,
}

impl Finder {
    pub fn on_page(&mut self, frame: &Frame) -> Vec<Region> {
        self.visit(frame, Transform::identity());
        std::mem::take(&mut self.regions)
    }

    fn visit(&mut self, frame: &Frame, placement: Transform) {
        for (at, item) in frame.items() {
            let placement = placement.pre_concat(Transform::translate(at.x, at.y));
            let origin = Point::zero().transform(placement);
            match item {
                FrameItem::Group(group) => {
                    self.visit(&group.frame, placement.pre_concat(group.transform))
                }
                FrameItem::Tag(Tag::Start(element, _)) => {
                    let label = element.label().map(|label| label.resolve());
                    match (
                        label.as_deref(),
                        element.to_packed::<MetadataElem>().map(|it| &it.value),
                    ) {
                        (Some("field"), Some(Value::Str(address))) => {
                            self.open_field = Some(address.to_string())
                        }
                        (Some("field" | "field-end"), _) => self.open_field = None,
                        _ => {}
                    }
                }
                // The origin of text is on its baseline.
                FrameItem::Text(run) => {
                    self.cover(
                        origin - Point::with_y(run.size * 0.95),
                        Size::new(run.width(), run.size * 1.25),
                    );
                }
                FrameItem::Image(_, size, _) => self.cover(origin, *size),
                _ => {}
            }
        }
    }

    fn cover(&mut self, corner: Point, size: Size) {
        let Some(field) = &self.open_field else { return };
        let [x, y, width, height] =
            [corner.x, corner.y, size.x, size.y].map(|length| length.to_pt().round());
        match self.regions.last_mut() {
            Some(line) if line.field == *field && (line.y - y).abs() < height / 2.0 => {
                let right = (line.x + line.width).max(x + width);
                line.x = line.x.min(x);
                line.width = right - line.x;
            }
            _ => self.regions.push(Region { field: field.clone(), x, y, width, height }),
        }
    }
}

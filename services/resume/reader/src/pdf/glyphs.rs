//! Runs a page's drawing instructions, and keeps what is text.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use hayro_interpret::font::Glyph as Drawn;
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction;
use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro_interpret::hayro_syntax::{Pdf, page};
use hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Context, Device, GlyphDrawMode, Image, InterpreterCache,
    InterpreterSettings, Paint, PathDrawMode, SoftMask, TransformExt, interpret_page,
};
use kurbo::{Affine, BezPath, Point, Rect, Shape};

use super::decode;
use crate::MAX_CHARACTERS;

/// Glyph space has this many units to the em.
const EM: f64 = 1000.0;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    is_icon: bool,
}

pub struct Glyph {
    pub text: String,
    pub at: Point,
    pub width: f64,
    pub size: f64,
    pub style: Style,
}

#[derive(Default)]
pub struct Page {
    pub glyphs: Vec<Glyph>,
    /// Browsers draw list marks as shapes.
    pub dots: Vec<Point>,
    pub links: Vec<(Rect, String)>,
    pub unmapped: usize,
    pub has_pictures: bool,
}

#[derive(Default)]
struct Recorder {
    page: Page,
    styles: HashMap<u128, Style>,
    /// For each open marked-content sequence, its index in `spans` if it is a bare `Span`.
    open: Vec<Option<usize>>,
    spans: Vec<Range<usize>>,
    /// The right edge of all shapes drawn.
    ink: f64,
}

/// By the key of the font's dictionary. Only a font's name tells its weight in every kind of font.
pub fn font_styles(pdf: &Pdf) -> HashMap<u128, Style> {
    let style = |font: Dict| {
        let name = font.get::<Name>("BaseFont")?.as_str().to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let style = Style {
            bold: has(&["bold", "black", "heavy", "demi", "cmbx", "sfbx"]),
            italic: has(&["italic", "oblique", "-it", "boldit", "cmti", "sfti"]),
            is_icon: has(&["awesome", "icon"]),
        };
        Some((font.cache_key(), style))
    };
    pdf.objects().into_iter().filter_map(Object::into_dict).filter_map(style).collect()
}

impl Page {
    pub fn draw<'a>(
        page: &'a page::Page<'a>,
        cache: &InterpreterCache<'a>,
        styles: &HashMap<u128, Style>,
    ) -> Self {
        let settings = InterpreterSettings {
            // A font that is not embedded needs a stand-in; its widths still come from the PDF.
            font_resolver: Arc::new(|_| Some((Arc::new(*fonts::FILES.first()?), 0))),
            ..InterpreterSettings::default()
        };
        let from_top = page.initial_transform(true).to_kurbo();
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut context = Context::new(from_top, bounds, cache, page.xref(), settings);
        let mut recorder = Recorder { styles: styles.clone(), ..Recorder::default() };
        interpret_page(page, &mut context, &mut recorder);
        recorder.apply_actual_text(page);

        let mut drawn = recorder.page;
        drawn.unmapped = drawn.glyphs.iter().filter(|glyph| glyph.text == "\u{fffd}").count();
        drawn.glyphs.retain(|glyph| glyph.text != "\u{fffd}");
        let annotations = page.raw().get::<Array>("Annots").unwrap_or_default();
        drawn.links = annotations.iter().filter_map(|note| link(&note, from_top)).collect();
        drawn
    }
}

fn link(annotation: &Dict, from_top: Affine) -> Option<(Rect, String)> {
    let target = decode(&annotation.get::<Dict>("A")?.get("URI")?);
    let object::Rect { x0, y0, x1, y1 } = annotation.get("Rect")?;
    Some((from_top.transform_rect_bbox(Rect::new(x0, y0, x1, y1)), document::link_target(&target)?))
}

impl Recorder {
    /// A `Span` may give the text that its glyphs stand for. The interpreter does not pass that
    /// on, so it is read from the page and paired with the recorded spans by their order.
    fn apply_actual_text(&mut self, page: &page::Page) {
        if self.spans.is_empty() {
            return;
        }
        let mut texts = Vec::new();
        let mut operations = page.typed_operations();
        while let Some(operation) = operations.next() {
            match operation {
                TypedInstruction::BeginMarkedContent(mark) if mark.0.as_str() == "Span" => {
                    texts.push(None);
                }
                TypedInstruction::BeginMarkedContentWithProperties(mark) => {
                    let properties = mark.1.clone().into_dict().unwrap_or_default();
                    if mark.0.as_str() == "Span" && !properties.contains_key("MCID") {
                        texts.push(properties.get("ActualText").as_ref().map(decode));
                    }
                }
                _ => {}
            }
        }
        // Spans inside a form object are recorded but not listed, and would shift the pairing.
        if texts.len() != self.spans.len() {
            return;
        }
        for (span, text) in self.spans.iter().zip(texts) {
            let Some(mut text) = text else { continue };
            for glyph in &mut self.page.glyphs[span.clone()] {
                glyph.text = std::mem::take(&mut text);
            }
        }
    }
}

impl<'a> Device<'a> for Recorder {
    fn draw_glyph(
        &mut self,
        glyph: &Drawn<'a>,
        transform: Affine,
        glyph_transform: Affine,
        paint: &Paint<'a>,
        _: &GlyphDrawMode,
    ) {
        let (advance, style) = match glyph {
            Drawn::Outline(outline) => (
                outline.advance_width().map_or(EM / 2.0, f64::from),
                self.styles.get(&outline.font_cache_key()).copied().unwrap_or_default(),
            ),
            // Such a glyph is a drawing, and tells no width but that of its ink.
            Drawn::Type3(drawing) => {
                let mut measure = Self::default();
                drawing.interpret(&mut measure, Affine::IDENTITY, Affine::IDENTITY, paint);
                (if measure.ink > 0.0 { measure.ink + 50.0 } else { EM / 2.0 }, Style::default())
            }
        };
        if style.is_icon || self.page.glyphs.len() > MAX_CHARACTERS {
            return;
        }
        let text = match glyph.as_unicode() {
            Some(BfString::Char(c)) => c.into(),
            Some(BfString::String(text)) => text,
            None => "\u{fffd}".into(),
        };
        let place = transform * glyph_transform;
        let at = place * Point::ZERO;
        let width = at.distance(place * Point::new(advance, 0.0));
        let size = (place.determinant().abs()).sqrt() * EM;
        match self.page.glyphs.last_mut() {
            // Bold is imitated by drawing a glyph twice.
            Some(last) if last.text == text && last.at.distance(at) < width / 8.0 => {
                last.style.bold = true;
            }
            _ => self.page.glyphs.push(Glyph { text, at, width, size, style }),
        }
    }

    fn draw_path(&mut self, path: &BezPath, transform: Affine, _: &Paint<'a>, _: &PathDrawMode) {
        let bounds = transform.transform_rect_bbox(path.bounding_box());
        self.ink = self.ink.max(bounds.x1);
        if (1.5..5.5).contains(&bounds.width()) && (bounds.width() - bounds.height()).abs() < 0.5 {
            self.page.dots.push(bounds.center());
        }
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: Affine) {
        self.page.has_pictures = true;
    }

    fn begin_marked_content(&mut self, tag: &[u8], id: Option<i32>) {
        let is_bare_span = tag == b"Span" && id.is_none();
        self.open.push(is_bare_span.then_some(self.spans.len()));
        if is_bare_span {
            self.spans.push(self.page.glyphs.len()..self.page.glyphs.len());
        }
    }

    fn end_marked_content(&mut self) {
        if let Some(index) = self.open.pop().flatten() {
            self.spans[index].end = self.page.glyphs.len();
        }
    }

    fn set_soft_mask(&mut self, _: Option<SoftMask<'a>>) {}
    fn set_blend_mode(&mut self, _: BlendMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip_path(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}

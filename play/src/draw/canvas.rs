//! Smooth shapes and text on a page of a fixed size, fitted to the window.

use std::f32::consts::{PI, TAU};

use macroquad::prelude::*;

/// The size of the page. Everything is laid out in these units, with y downwards.
pub(crate) const PAGE: Vec2 = vec2(1280.0, 720.0);
/// Larger text is scaled from a few sizes, so that animating it does not fill the glyph cache.
const LARGEST_EXACT_PIXELS: f32 = 40.0;

pub(crate) struct Canvas {
    /// In the order of [`Face`].
    fonts: [Font; 3],
    origin: Vec2,
    scale: f32,
}

#[derive(Clone, Copy)]
enum Face {
    Plain,
    Display,
    Mono,
}

/// How text looks, and which part of it stands at the point given.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    face: Face,
    size: f32,
    color: Color,
    anchor: f32,
    outlined: bool,
}

impl Style {
    pub(crate) const fn plain(size: f32, color: Color) -> Self {
        Self { face: Face::Plain, size, color, anchor: 0.0, outlined: false }
    }

    pub(crate) const fn display(size: f32, color: Color) -> Self {
        Self { face: Face::Display, ..Self::plain(size, color) }
    }

    pub(crate) const fn mono(size: f32, color: Color) -> Self {
        Self { face: Face::Mono, ..Self::plain(size, color) }
    }

    pub(crate) const fn centred(self) -> Self {
        Self { anchor: 0.5, ..self }
    }

    /// Ends at the point if `right`, and otherwise starts there.
    pub(crate) const fn flush_right(self, right: bool) -> Self {
        Self { anchor: if right { 1.0 } else { 0.0 }, ..self }
    }

    pub(crate) const fn outlined(self) -> Self {
        Self { outlined: true, ..self }
    }
}

impl Canvas {
    pub(crate) fn new() -> Self {
        let files = [
            dejavu::sans_condensed::regular(),
            dejavu::sans_condensed::bold_oblique(),
            dejavu::sans_mono::regular(),
        ];
        let load = |bytes| load_ttf_font_from_bytes(bytes).expect("the built-in fonts are valid");
        Self { fonts: files.map(load), origin: Vec2::ZERO, scale: 1.0 }
    }

    /// Fits the page to the window, paints it, and blanks whatever lies outside it.
    pub(crate) fn page(&mut self, paint: impl FnOnce(&Self)) {
        let window = vec2(screen_width(), screen_height());
        self.scale = (window / PAGE).min_element().max(0.01);
        self.origin = ((window - PAGE * self.scale) / 2.0).floor();
        paint(self);
        let (near, far) = (self.origin, self.place(PAGE));
        draw_rectangle(0.0, 0.0, window.x, near.y, BLACK);
        draw_rectangle(0.0, far.y, window.x, window.y, BLACK);
        draw_rectangle(0.0, 0.0, near.x, window.y, BLACK);
        draw_rectangle(far.x, 0.0, window.x, window.y, BLACK);
    }

    /// Where a point of the window is on the page.
    pub(crate) fn locate(&self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.scale
    }

    pub(crate) fn rect(&self, rect: Rect, color: Color) {
        self.gradient(rect, color, color);
    }

    pub(crate) fn gradient(&self, rect: Rect, top: Color, bottom: Color) {
        let [a, b, c, d] = corners(rect).map(|corner| self.place(corner));
        let vertices = vec![vertex(a, top), vertex(b, top), vertex(c, bottom), vertex(d, bottom)];
        mesh(vertices, vec![0, 1, 2, 0, 2, 3]);
    }

    pub(crate) fn frame(&self, rect: Rect, width: f32, color: Color) {
        let [a, b, c, d] = corners(rect);
        for (from, to) in [(a, b), (b, c), (c, d), (d, a)] {
            self.line(from, to, width, color);
        }
    }

    pub(crate) fn rounded(&self, rect: Rect, radius: f32, color: Color) {
        let radius = radius.min(rect.w / 2.0).min(rect.h / 2.0);
        let centres = corners(grow(rect, -radius)).into_iter().zip([1.0, 1.5, 0.0, 0.5]);
        let arcs = centres.flat_map(|(centre, turn)| arc(centre, radius, turn * PI, PI / 2.0));
        self.polygon(arcs, color);
    }

    pub(crate) fn circle(&self, centre: Vec2, radius: f32, color: Color) {
        self.polygon(arc(centre, radius, 0.0, TAU), color);
    }

    pub(crate) fn ellipse(&self, centre: Vec2, radii: Vec2, color: Color) {
        let flatten = |point: Vec2| centre + point * radii / radii.x;
        self.polygon(arc(Vec2::ZERO, radii.x, 0.0, TAU).map(flatten), color);
    }

    pub(crate) fn line(&self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        self.polygon([from + side, to + side, to - side, from - side], color);
    }

    /// Two discs, each a centre and a radius, and all that lies between them.
    pub(crate) fn capsule(&self, (a, ra): (Vec2, f32), (b, rb): (Vec2, f32), color: Color) {
        let axis = b - a;
        let heading = axis.y.atan2(axis.x);
        let open = ((ra - rb) / axis.length().max(0.001)).clamp(-1.0, 1.0).acos();
        let back = arc(a, ra, heading + open, TAU - 2.0 * open);
        self.polygon(back.chain(arc(b, rb, heading - open, 2.0 * open)), color);
    }

    /// Part of a circle's edge, clockwise from `start`.
    pub(crate) fn curve(
        &self,
        (centre, radius): (Vec2, f32),
        turn: [f32; 2],
        width: f32,
        color: Color,
    ) {
        let points: Vec<_> = arc(centre, radius, turn[0], turn[1]).collect();
        points.windows(2).for_each(|pair| self.line(pair[0], pair[1], width, color));
    }

    /// An ellipse that fades to nothing at its edge.
    pub(crate) fn glow(&self, centre: Vec2, radii: Vec2, color: Color) {
        const SPOKES: u16 = 32;
        let mut vertices = vec![vertex(self.place(centre), color)];
        let mut indices = Vec::new();
        for spoke in 0..SPOKES {
            let reach = Vec2::from_angle(f32::from(spoke) / f32::from(SPOKES) * TAU) * radii;
            vertices.push(vertex(self.place(centre + reach * 0.55), fade(color, 0.4)));
            vertices.push(vertex(self.place(centre + reach), fade(color, 0.0)));
            let (this, next) = (1 + spoke * 2, 1 + (spoke + 1) % SPOKES * 2);
            indices.extend([0, this, next, this, this + 1, next + 1, this, next + 1, next]);
        }
        mesh(vertices, indices);
    }

    /// Fills a convex outline. Its edge fades over one pixel, which needs no multisampling.
    pub(crate) fn polygon(&self, outline: impl IntoIterator<Item = Vec2>, color: Color) {
        let mut points: Vec<_> = outline.into_iter().map(|point| self.place(point)).collect();
        points.dedup_by(|a, b| a.distance_squared(*b) < 0.01);
        points.truncate(points.len() - usize::from(is_closed(&points)));
        let count = points.len();
        if count < 3 {
            return;
        }
        let edge = |i: usize| (points[(i + 1) % count] - points[i % count]).normalize_or_zero();
        let winding = (0..count).map(|i| edge(i).perp_dot(edge(i + 1))).sum::<f32>().signum();
        let feather = 0.5 / screen_dpi_scale();
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for (i, &point) in points.iter().enumerate() {
            let mean = (edge(i + count - 1) + edge(i)).perp() * -0.5 * winding;
            let out = mean / mean.length_squared().max(0.25) * feather;
            vertices.extend([vertex(point - out, color), vertex(point + out, fade(color, 0.0))]);
            let (this, next) = (2 * i as u16, 2 * ((i + 1) % count) as u16);
            indices.extend([0, this, next, this, this + 1, next + 1, this, next + 1, next]);
        }
        mesh(vertices, indices);
    }

    /// Writes one line whose capitals are centred on `at.y`, and returns its width.
    pub(crate) fn text(&self, text: &str, at: Vec2, style: Style) -> f32 {
        let width = self.width(text, style);
        let start = self.place(at + vec2(-width * style.anchor, style.size * 0.365)).round();
        let write = |at: Vec2, color| {
            draw_text_ex(text, at.x, at.y, TextParams { color, ..self.text_params(style) });
        };
        if style.outlined {
            let shade = Color::new(0.03, 0.02, 0.07, style.color.a.powi(3));
            let thickness = (style.size * 0.045).max(1.3) * self.scale;
            for turn in 0..8 {
                write(start + Vec2::from_angle(turn as f32 * TAU / 8.0) * thickness, shade);
            }
        }
        write(start, style.color);
        width
    }

    pub(crate) fn width(&self, text: &str, style: Style) -> f32 {
        let TextParams { font, font_size, font_scale, .. } = self.text_params(style);
        measure_text(text, font, font_size, font_scale).width / self.scale
    }

    fn text_params(&self, style: Style) -> TextParams<'_> {
        let pixels = (style.size * self.scale).max(1.0);
        let (font_size, font_scale) = if pixels <= LARGEST_EXACT_PIXELS {
            (pixels.round() as u16, 1.0)
        } else {
            let cached = (pixels.min(256.0) as u16).next_power_of_two();
            (cached, pixels / f32::from(cached))
        };
        let font = Some(&self.fonts[style.face as usize]);
        TextParams { font, font_size, font_scale, ..TextParams::default() }
    }

    fn place(&self, point: Vec2) -> Vec2 {
        self.origin + point * self.scale
    }
}

pub(crate) fn fade(color: Color, opacity: f32) -> Color {
    Color { a: color.a * opacity.clamp(0.0, 1.0), ..color }
}

pub(crate) fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share.clamp(0.0, 1.0)))
}

pub(crate) fn grow(rect: Rect, by: f32) -> Rect {
    Rect::new(rect.x - by, rect.y - by, rect.w + 2.0 * by, rect.h + 2.0 * by)
}

fn corners(rect: Rect) -> [Vec2; 4] {
    let (left, right, top, bottom) = (rect.left(), rect.right(), rect.top(), rect.bottom());
    [vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)]
}

fn arc(centre: Vec2, radius: f32, start: f32, sweep: f32) -> impl Iterator<Item = Vec2> {
    let steps = (sweep.abs() * radius.abs().sqrt()).ceil().clamp(2.0, 96.0);
    (0..=steps as u32)
        .map(move |step| centre + Vec2::from_angle(start + sweep * step as f32 / steps) * radius)
}

fn is_closed(points: &[Vec2]) -> bool {
    matches!(points, [first, .., last] if first.distance_squared(*last) < 0.01)
}

fn vertex(at: Vec2, color: Color) -> Vertex {
    Vertex::new(at.x, at.y, 0.0, 0.0, 0.0, color)
}

fn mesh(vertices: Vec<Vertex>, indices: Vec<u16>) {
    draw_mesh(&Mesh { vertices, indices, texture: None });
}

//! The words around the maps: their titles, their axes and the scale of their colours.

use qboard_engine::numeral::fixed;
use qboard_lab::coordinates::Scenery;
use qboard_lab::scenario::Lens;
use qboard_scene::{Align, Ink, Rect, Scene, Shape, clipped, text_width};

use super::cells::Colours;
use super::{Content, CoordinateMap, Panel};

impl CoordinateMap<'_> {
    pub(super) fn draw_legend(&self, scene: &mut Scene, colours: Colours) {
        let (em, small, axes) = (self.stage.em, self.stage.small(), &self.coordinates.axes);
        self.panels.iter().for_each(|panel| self.draw_ticks(scene, panel));
        if self.coordinates.scenery == Scenery::Taxi {
            return;
        }
        for panel in &self.panels {
            let (x, room) = (panel.rect.centre().0, panel.rect.width + em);
            let size = if text_width(&self.title(panel), em) <= room { em } else { small };
            if !self.title(panel).is_empty() {
                scene.text(clipped(&self.title(panel), size, room), (x, panel.rect.y - 0.7 * em), size).bold();
            }
            scene
                .text(clipped(&axes[0].name, small, room), (x, panel.rect.y + panel.rect.height + 1.8 * em), small)
                .ink(Ink::MUTED);
        }
        // The name of the upright axis stands above its numbers, with an arrow that points along it.
        let first = self.panels[0].rect;
        let (x, y) =
            ((first.x - self.margins()[0]).min(self.stage.width / 2.0 - 10.0 * em).max(0.0), first.y - 2.05 * em);
        scene.fill(Shape::arrowhead((x + 0.5 * em, y + em), (x + 0.5 * em, y - 0.3 * em), 0.55 * em), Ink::MUTED);
        scene
            .text(clipped(&axes[1].name, small, 0.45 * self.stage.width - em), (x + em, y), small)
            .ink(Ink::MUTED)
            .align(Align::Left);
        if !self.is_roomy() && self.view.frame.has_values() {
            self.draw_scale(scene, colours, (self.stage.width - x - 0.5 * em, y));
        }
    }

    fn value_name(&self) -> &str {
        self.view.frame.overlay().map_or(&self.view.outline.value_symbol, |layer| Lens::TITLES[layer.lens as usize])
    }

    fn title(&self, panel: &Panel) -> String {
        let further = self.coordinates.axes[2..].iter().zip(&panel.further).map(|(axis, &index)| {
            let label = &axis.labels[usize::from(index)];
            if axis.name.is_empty() {
                label.clone()
            } else {
                format!("{}: {}", axis.name, if label.is_empty() { "none" } else { label })
            }
        });
        match panel.content {
            Content::Policy => "Policy".into(),
            Content::Values if self.view.frame.overlay().is_none() => format!("Values {}", self.value_name()),
            Content::Values => self.value_name().into(),
            Content::Both if self.has_selector => String::new(),
            Content::Both => further.collect::<Vec<_>>().join(", "),
        }
    }

    /// Labels as many columns and rows as fit, from the first on.
    fn draw_ticks(&self, scene: &mut Scene, panel: &Panel) {
        let (em, small, axes) = (self.stage.em, self.stage.small(), &self.coordinates.axes);
        let label = |label: &String| clipped(&label.replace('-', "−"), small, 4.0 * em);
        let every = |room: f64| {
            [1, 2, 5, 10, 20, 50, 100].into_iter().find(|&every| every as f64 * self.size >= room).unwrap_or(400)
        };
        let widths: Vec<f64> = axes[0].labels.iter().map(|own| text_width(&label(own), small)).collect();
        let widest_pair = widths.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0).fold(0.0, f64::max);
        for (column, own) in axes[0].labels.iter().enumerate().step_by(every(widest_pair + 0.2 * small)) {
            let (x, y) = self.square(panel, column).at(0.5, 1.0);
            if x + widths[column] / 2.0 <= self.stage.width {
                scene.text(label(own), (x, y + 0.7 * em), small).ink(Ink::MUTED);
            }
        }
        for (row, own) in axes[1].labels.iter().enumerate().step_by(every(1.05 * small)) {
            let (x, y) = self.square(panel, row * axes[0].labels.len()).at(0.0, 0.5);
            scene.text(label(own), (x - 0.25 * em, y), small).ink(Ink::MUTED).align(Align::Right);
        }
    }

    /// Draws the range of colours, with its right end at `(right, y)`.
    fn draw_scale(&self, scene: &mut Scene, colours: Colours, (right, y): (f64, f64)) {
        const SHADES: u8 = 12;
        let (em, small) = (self.stage.em, self.stage.small());
        let decimals = if colours.high - colours.low > 50.0 { 0 } else { self.view.frame.shown_decimals() };
        let [low, high] = [colours.low, colours.high].map(|value| fixed(value, decimals));
        let bar = Rect {
            x: right - text_width(&high, small) - 3.8 * em,
            y: y - 0.35 * em,
            width: 3.5 * em,
            height: 0.7 * em,
        };
        scene.fill(Shape::Box(bar, 0.0), Ink::CARD);
        for shade in (0..SHADES).map(f64::from) {
            let (width, share) = (bar.width / f64::from(SHADES), shade / f64::from(SHADES - 1));
            let paint = colours.paint(colours.low + share * (colours.high - colours.low));
            scene.fill(Shape::Box(Rect { x: bar.x + shade * width, width, ..bar }, 0.0), paint);
        }
        scene.stroke(Shape::Box(bar, 0.0), Ink::FAINT, 1.0);
        scene
            .text(
                format!("{}: {low}", self.value_name().split(' ').next().unwrap_or_default()),
                (bar.x - 0.3 * em, y),
                small,
            )
            .ink(Ink::MUTED)
            .align(Align::Right);
        scene.text(high, (right, y), small).ink(Ink::MUTED).align(Align::Right);
    }
}

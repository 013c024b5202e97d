//! Everything that has gone into the panels' textures, so that a new device can be given it again.

use egui::TextureId;
use egui::epaint::{ImageDelta, textures::TexturesDelta};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct TextureLog {
    /// For each texture, a whole image and then the patches made to it.
    deltas: FxHashMap<TextureId, Vec<ImageDelta>>,
}

impl TextureLog {
    pub fn record(&mut self, changes: &TexturesDelta) {
        for (&id, deltas) in &changes.set {
            for delta in deltas {
                self.add(id, delta.clone());
            }
        }
        for id in &changes.free {
            self.deltas.remove(id);
        }
    }

    fn add(&mut self, id: TextureId, delta: ImageDelta) {
        let deltas = self.deltas.entry(id).or_default();
        if delta.is_whole() {
            deltas.clear();
        }
        deltas.push(delta);
    }

    /// Those of each texture are in order.
    pub fn deltas(&self) -> impl Iterator<Item = (TextureId, &ImageDelta)> {
        self.deltas
            .iter()
            .flat_map(|(&id, deltas)| deltas.iter().map(move |delta| (id, delta)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::{Color32, ColorImage, TextureOptions};

    #[test]
    fn a_whole_image_replaces_all_that_was_logged_before_it() {
        let image = || ColorImage::filled([2, 2], Color32::RED);
        let whole = || ImageDelta::full(image(), TextureOptions::LINEAR);
        let patch = || ImageDelta::partial([1, 0], image(), TextureOptions::LINEAR);
        let mut log = TextureLog::default();
        for delta in [whole(), patch(), patch(), whole(), patch()] {
            log.add(TextureId::default(), delta);
        }
        let places: Vec<_> = log.deltas().map(|(_, delta)| delta.pos).collect();
        assert_eq!(places, [None, Some([1, 0])]);
    }
}

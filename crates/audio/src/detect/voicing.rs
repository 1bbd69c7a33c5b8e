//! Decides from successive looks at a sound whether it is a voice.

use super::{levels::STEADY_BLOCKS, timbre::Shape};

/// Looks in a row that make a voice. The edge of a tone can pass for one or two.
const VOICE_LOOKS: u64 = 3;
const CLEAR_PERIODICITY: f32 = 0.55;
/// A creaky or breathy voice repeats no better than some noise does, so it must also change shape.
const ROUGH_PERIODICITY: f32 = 0.25;
/// A change of shape that noise hardly ever makes by chance.
const CHANGE_DB: f32 = 4.5;
/// Looks between the two shapes that are compared.
const CHANGE_LOOKS: usize = 6;

/// The evidence in an unbroken series of looks, one for each window.
#[derive(Default)]
pub(super) struct Voicing {
    /// Oldest first.
    shapes: [Option<Shape>; CHANGE_LOOKS],
    clear_looks: u64,
    rough_looks: u64,
}

impl Voicing {
    /// Takes in a look, and says whether the sound is now known to be a voice.
    pub fn look(&mut self, periodicity: f32, shape: Shape, is_level: bool) -> bool {
        let has_changed = self.shapes[0].is_some_and(|earlier| shape.distance(&earlier) > CHANGE_DB);
        self.shapes.rotate_left(1);
        self.shapes[CHANGE_LOOKS - 1] = Some(shape);

        self.clear_looks = if periodicity > CLEAR_PERIODICITY && !is_level { self.clear_looks + 1 } else { 0 };
        self.rough_looks = if periodicity > ROUGH_PERIODICITY && has_changed { self.rough_looks + 1 } else { 0 };
        self.clear_looks.max(self.rough_looks) >= VOICE_LOOKS
    }
}

/// The shapes at the ends of the recent blocks, oldest first. A quiet block has none.
#[derive(Default)]
pub(super) struct Movement([Option<Shape>; STEADY_BLOCKS as usize]);

impl Movement {
    pub fn push(&mut self, shape: Option<Shape>) {
        self.0.rotate_left(1);
        self.0[STEADY_BLOCKS as usize - 1] = shape;
    }

    /// Whether the sound keeps changing shape, as words do. A single change is one sound giving way to another.
    pub fn is_articulate(&self) -> bool {
        let distances = self.0.windows(2).filter_map(|pair| Some(pair[0]?.distance(&pair[1]?)));
        distances.filter(|&distance| distance > CHANGE_DB).count() > 1
    }
}

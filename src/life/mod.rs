//! The basic types: rules, boards, cells and patterns. No I/O and no GPU.

mod arena;
mod band;
mod bitmap;
mod boards;
mod budget;
mod cells;
mod error;
mod geometry;
mod numbers;
mod pattern;
mod progress;
mod rule_spec;
mod rules;
mod soup;
mod state_array;
mod states;
mod symmetry;
mod tile_map;
mod tree;

pub use arena::{EMPTY, LEAF_LEVEL, Leaf, LeafKind, Memos, NodeArena, NodeId, STATE_LEAF_LEVEL};
pub use band::{
    Band, BandSender, BandSink, BandSource, TILE_BYTES, TILE_LEVEL, TILE_SIDE, Tile, bit_range,
    flat_bytes, ones, word_in,
};
pub use bitmap::Bitmap;
pub use boards::{BoardImage, BoardRequest, Edges, Joining, Piece, Seam, Surface, Topology, Tube};
pub use budget::{Budget, Charge, Reservation};
pub use cells::Cells;
pub use error::{Cause, Choice, Error, ErrorKind, Result, printable, shortened};
pub use geometry::{COORDINATE_LIMIT, Cell, Orientation, REACH, Rect, Size};
pub use numbers::{
    divisors, format_bytes, format_count, format_rate, least_common_multiple, parse_bytes,
    parse_count,
};
pub use pattern::{Notes, Opening, Pattern, Placement};
pub use progress::Progress;
pub use rule_spec::RuleSpec;
pub use rules::{
    Around, Class, DecisionTree, Definition, Family, Formula, LONGEST_RULE_FILE, NeighbourCounts,
    Neighbourhood, PRESETS, Preset, RangeRule, Rule, RuleTable, Sight, Table, TableLines,
    is_unmistakable_name, name_in_first_line, name_key, place,
};
pub use soup::{Density, Soup};
pub use state_array::StateArray;
pub use states::{LiveStates, MOST_DIGITS, MOST_STATES, StateMap, StateWord, digits_for};
pub use symmetry::Symmetry;
pub use tile_map::{Ink, TileMap, Transform};
pub use tree::{PlacedNode, Subtree, Summaries, Summary, TREE_CENTRE, Tree};

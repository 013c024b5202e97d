//! The vocabulary: rules, boards, cells and patterns. No I/O and no GPU.

mod cells;
mod control;
mod error;
mod forest;
mod geometry;
mod pattern;
mod quantity;
mod rule;
mod rule_text;
mod soup;
mod tile_map;
mod topology;
mod tree;

pub use cells::{Band, BandSink, BandSource, Cells, TILE_BYTES, TILE_SIDE, Tile, bit_range, ones};
pub use control::Control;
pub use error::{Error, ErrorKind, Result, printable};
pub use forest::{EMPTY, Forest, LEAF_LEVEL, Leaf, NodeId};
pub use geometry::{COORDINATE_LIMIT, Cell, Rect, Size};
pub use pattern::{Notes, Pattern, Placement};
pub use quantity::{format_bytes, format_count, format_rate, parse_bytes, parse_count};
pub use rule::{NAMED_RULES, Rule};
pub use rule_text::{RuleSpec, simplified_name};
pub use soup::{Density, Soup};
pub use tile_map::{Ink, TileMap, Transform};
pub use topology::{Edges, Topology};
pub use tree::{Summaries, TREE_CENTRE, Tree, quarter};

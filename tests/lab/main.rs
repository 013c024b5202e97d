//! Measurements of a GPU that the program itself does not make. scripts/gpu-check runs them all.
//!
//!     cargo bench --test lab -- statistics [SHAPE...]   what the driver makes of the kernels
//!     cargo bench --test lab -- listing SHAPE           the same in full, with its machine code
//!     cargo bench --test lab -- frames SIDE             the window's frames, drawn off screen
//!     cargo bench --test lab -- soups [SLOTS...]        a search's stages, by the size of its pool

mod frames;
mod soups;
mod statistics;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const USAGE: &str =
    "give `statistics [SHAPE...]`, `listing SHAPE`, `frames SIDE` or `soups [SLOTS...]`";

fn main() -> Outcome<()> {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    // Cargo adds this.
    arguments.retain(|argument| argument != "--bench");
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["statistics", ref shapes @ ..] => statistics::print_table(shapes),
        ["listing", shape] => statistics::print_listing(shape),
        ["frames", side] => frames::print_table(side.parse()?),
        ["soups", ref slot_counts @ ..] => soups::print_table(slot_counts),
        _ => Err(USAGE.into()),
    }
}

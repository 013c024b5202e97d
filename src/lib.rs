/// The text of a file in shaders/.
macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))
    };
}
pub mod analysis;
pub mod cli;
pub mod document;
pub mod engine;
pub mod formats;
pub mod life;
pub mod render;

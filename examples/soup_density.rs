//! Prints how a large soup thins out. It runs on the GPU if there is one.

use lifeboard::{Density, Options, Pattern, Result, Simulation, Size};

fn main() -> Result<()> {
    const SIDE: u64 = 2048;
    let soup = Pattern::soup(Size::new(SIDE, SIDE)?, Density::HALF, 1);
    let mut life = Simulation::new(&soup, &Options::default())?;
    println!("engine: {}", life.engine());
    for generation in [1, 10, 100, 1000] {
        life.advance(generation - life.generation())?;
        let density = life.population()? as f64 / (SIDE * SIDE) as f64;
        println!("generation {generation:>4}: density {density:.5}");
    }
    Ok(())
}

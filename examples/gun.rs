//! Runs the Gosper gun for a million million generations, and draws the gun as it is then.

use lifeboard::{Cell, Options, Pattern, Rect, Result, Simulation};

fn main() -> Result<()> {
    let gun = Pattern::named("gosper-glider-gun").expect("a built-in pattern");
    let mut life = Simulation::new(&gun, &Options::default())?;
    life.advance(1_000_000_000_000)?;
    println!(
        "{} cells at generation {}",
        life.population()?,
        life.generation()
    );

    let window = Rect::at(Cell::new(0, 0), 48, 24);
    let live = life.cells(window)?;
    for y in window.top..window.bottom {
        let row = (window.left..window.right).map(|x| {
            if live.contains(&Cell::new(x, y)) {
                'O'
            } else {
                '.'
            }
        });
        println!("{}", row.collect::<String>());
    }
    Ok(())
}

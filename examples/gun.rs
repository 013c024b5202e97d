//! Runs the Gosper gun for a million million generations, and draws the gun as it is then.

use lifeboard::{Cell, Options, Pattern, Rect, Result, Simulation};

fn main() -> Result<()> {
    let gun = Pattern::named("gosper-glider-gun").expect("a built-in pattern");
    let mut life = Simulation::new(&gun, &Options::default())?;
    life.advance(1_000_000_000_000)?;
    let population = life.population()?;
    println!("{population} cells at generation {}", life.generation());

    let area = Rect::at(Cell::new(0, 0), 48, 24);
    let live = life.cells(area)?;
    for y in area.top..area.bottom {
        for x in area.left..area.right {
            let is_alive = live.contains(&Cell::new(x, y));
            print!("{}", if is_alive { 'O' } else { '.' });
        }
        println!();
    }
    Ok(())
}

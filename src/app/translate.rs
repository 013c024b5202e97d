//! The command that an action stands for. It looks at what the user has chosen in the window, but
//! never at the board: by the time that the command is done, the board may be another.

use super::action::Action;
use crate::document::{Command, Edit, Source, Travel};
use crate::life::{Density, Rect, Soup};

/// An action that works on the selection, when there is none.
#[derive(Debug, PartialEq, Eq)]
pub struct NothingSelected;

/// None for an action that is the window's own business.
pub fn command_for(
    action: &Action,
    selection: Option<Rect>,
    density: Density,
) -> Result<Option<Command>, NothingSelected> {
    let selected = || selection.ok_or(NothingSelected);
    Ok(Some(match action {
        Action::Send(command) => command.clone(),
        Action::PlayPause => Command::TogglePlay,
        Action::Step => Command::Travel(Travel::Step),
        Action::Back => Command::Travel(Travel::Back),
        Action::Reset => Command::Travel(Travel::Reset),
        Action::Undo => Command::Travel(Travel::Undo),
        Action::Redo => Command::Travel(Travel::Redo),
        Action::NewSoup => Command::NewSoup {
            seed: Soup::fresh_seed(),
            density,
        },
        Action::Clear => Command::ClearBoard,
        Action::Cut => Command::Cut(selected()?),
        Action::Copy => Command::Copy(selected()?),
        Action::PasteText(text) => Command::ReadClip(text.clone()),
        Action::ClearSelection => Command::Edit(Edit::Clear(selected()?)),
        Action::FillSelection => Command::Edit(Edit::Fill(Soup {
            seed: Soup::fresh_seed(),
            density,
            area: selected()?,
        })),
        Action::Transform(transform) => Command::Edit(Edit::Transform(selected()?, *transform)),
        Action::OpenFile(path) => Command::Open {
            source: Source::File(path.clone()),
            plays: false,
        },
        Action::Export => Command::Export,
        Action::Identify => Command::Identify(selection),
        Action::Census => Command::Census,
        _ => return Ok(None),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_a_selection_cut_is_refused_and_identify_takes_everything() {
        let unselected = |action| command_for(&action, None, Density::HALF);
        assert_eq!(unselected(Action::Cut), Err(NothingSelected));
        assert_eq!(
            unselected(Action::Identify),
            Ok(Some(Command::Identify(None)))
        );
    }
}

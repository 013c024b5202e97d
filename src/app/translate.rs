//! The command that an action stands for. It looks at what the user has chosen in the window, but
//! never at the board: by the time that the command is done, the board may be another.

use super::action::Action;
use super::viewport::InHand;
use crate::document::{Command, Edit, Source, Travel};
use crate::life::{Cell, Density, Rect, Soup};

/// An action that works on the selection, when there is none.
#[derive(Debug, PartialEq, Eq)]
pub struct NothingSelected;

/// What the user has chosen in the window.
pub struct Choices<'a> {
    pub selection: Option<Rect>,
    pub in_hand: Option<&'a InHand>,
    pub view_centre: Cell,
    pub density: Density,
    pub step_size: u64,
}

/// None for an action that is the window's own business.
pub fn command_for(
    action: &Action,
    choices: &Choices<'_>,
) -> Result<Option<Command>, NothingSelected> {
    let &Choices {
        selection,
        density,
        step_size,
        ..
    } = choices;
    let selected = || selection.ok_or(NothingSelected);
    Ok(Some(match action {
        Action::Send(command) => command.clone(),
        Action::PlayPause => Command::TogglePlay,
        Action::Step => Command::Travel(Travel::Step(step_size)),
        Action::Back => Command::Travel(Travel::Back(step_size)),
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
        Action::PasteText(text) => Command::ReadClip(Source::Pasted(text.clone())),
        Action::Renumber => Command::Renumber,
        Action::Shrink => Command::Shrink(selected()?),
        Action::ClearOutside => Command::Edit(Edit::ClearOutside(selected()?)),
        Action::StepInside => match choices.in_hand {
            Some(InHand { clip, rule }) => Command::AdvanceClip {
                clip: clip.clone(),
                rule: *rule,
                generations: step_size,
            },
            None => Command::AdvanceSelection(selected()?, step_size),
        },
        Action::StepOutside => Command::Edit(Edit::AdvanceOutside(selected()?, step_size)),
        Action::CopyCode => Command::CopyCode(selection),
        Action::NextUnsettled => Command::FindUnsettled(choices.view_centre),
        Action::ClearSelection => Command::Edit(Edit::Clear(selected()?)),
        Action::FillSelection => Command::Edit(Edit::Fill(Soup {
            seed: Soup::fresh_seed(),
            density,
            area: selected()?,
        })),
        Action::Transform(transform) => Command::Edit(Edit::Transform(selected()?, *transform)),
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
        let choices = Choices {
            selection: None,
            in_hand: None,
            view_centre: Cell::default(),
            density: Density::HALF,
            step_size: 1,
        };
        let unselected = |action| command_for(&action, &choices);
        assert_eq!(unselected(Action::Cut), Err(NothingSelected));
        assert_eq!(
            unselected(Action::Identify),
            Ok(Some(Command::Identify(None)))
        );
    }
}

//! Turns the answer to a `Question` into an action.

use crate::app::action::Action;
use crate::app::question::{FilePurpose, Question};
use crate::app::soup_searches::SearchCommand;
use crate::document::{Command, Edit, SavesCommand, Source, Travel};
use crate::life::{Cell, Error, Rect, Result, Topology, parse_count};
use std::path::PathBuf;

/// On an error the dialog stays open, and shows the message.
pub fn action_for(question: &Question, text: &str, topology: Topology) -> Result<Action> {
    let command = match question.clone() {
        Question::Coordinate => {
            let cell = topology.locate(parse_cell(text.trim())?);
            return cell
                .map(Action::FlyTo)
                .ok_or_else(|| Error::invalid(format!("that is outside the {topology}")));
        }
        Question::StepSize => {
            return match parse_count(text.trim())? {
                0 => Err(Error::invalid("a step is at least one generation")),
                generations => Ok(Action::SetStepSize(generations)),
            };
        }
        Question::Path(purpose) => return action_for_typed(purpose, required(text)?),
        Question::ReplaceFile(purpose, path) => return Ok(use_path(purpose, path)),
        Question::LoseTab { tab, .. } => return Ok(Action::LoseTab(tab)),
        Question::LoseWork(_) => return Ok(Action::LoseWork),
        Question::DeleteSearch { plan, .. } => {
            return Ok(Action::Search(SearchCommand::Delete(plan)));
        }
        Question::WriteOver { path, .. } => Command::WriteFile(path),
        Question::Generation => Command::Travel(Travel::To(parse_count(text.trim())?)),
        Question::Pattern => Command::Open {
            source: Source::Pasted(text.to_owned()),
            plays: false,
        },
        Question::Reading(_) => return Err(Error::invalid("pick one of the readings")),
        Question::CutOff(topology) => Command::Edit(Edit::SetTopology(topology)),
        Question::ReplaceSave { name, renamed } => Command::Saves(SavesCommand::Name {
            name,
            renamed,
            may_replace: true,
        }),
        Question::Rename { path, .. } => Command::Saves(SavesCommand::Name {
            name: required(text)?.to_owned(),
            renamed: Some(path),
            may_replace: false,
        }),
        Question::Delete { path, .. } => Command::Saves(SavesCommand::Delete(path)),
    };
    Ok(Action::Send(command))
}

fn required(text: &str) -> Result<&str> {
    match text.trim() {
        "" => Err(Error::invalid("type something first")),
        text => Ok(text),
    }
}

fn action_for_typed(purpose: FilePurpose, text: &str) -> Result<Action> {
    let path = match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(text),
    };
    if matches!(purpose, FilePurpose::Open | FilePurpose::AddFolder) {
        return match purpose {
            FilePurpose::AddFolder if !path.is_dir() => {
                Err(Error::invalid("there is no such folder"))
            }
            _ if !path.is_dir() && !path.is_file() => Err(Error::invalid("there is no such file")),
            _ => Ok(Action::OpenFile(path)),
        };
    }
    if path.is_dir() {
        return Err(Error::invalid("that is a folder; add a name for the file"));
    }
    Ok(ask_before_replacing(
        purpose,
        with_usual_ending(purpose, path),
    ))
}

/// The desktop's dialog has already asked about replacing the chosen file. If an ending is added,
/// the path names a different file, so the question is asked again.
pub fn action_for_chosen(purpose: FilePurpose, chosen: PathBuf) -> Action {
    let path = with_usual_ending(purpose, chosen.clone());
    if path == chosen {
        use_path(purpose, path)
    } else {
        ask_before_replacing(purpose, path)
    }
}

fn with_usual_ending(purpose: FilePurpose, path: PathBuf) -> PathBuf {
    match (purpose, path.extension()) {
        (FilePurpose::SaveBoard, None) => path.with_extension("rle"),
        (FilePurpose::SavePicture, None) => path.with_extension("png"),
        (FilePurpose::SaveAnimation, None) => path.with_extension("gif"),
        (_, Some(_)) | (FilePurpose::Open | FilePurpose::AddFolder, None) => path,
    }
}

fn ask_before_replacing(purpose: FilePurpose, path: PathBuf) -> Action {
    if path.exists() {
        return Action::Ask(Question::ReplaceFile(purpose, path));
    }
    use_path(purpose, path)
}

fn use_path(purpose: FilePurpose, path: PathBuf) -> Action {
    let ending = path.extension().unwrap_or_default();
    let is_image = ending.eq_ignore_ascii_case("png") || ending.eq_ignore_ascii_case("gif");
    match purpose {
        FilePurpose::Open | FilePurpose::AddFolder => Action::OpenFile(path),
        FilePurpose::SaveBoard if !is_image => Action::Send(Command::WriteFile(path)),
        FilePurpose::SaveBoard | FilePurpose::SavePicture | FilePurpose::SaveAnimation => {
            Action::WritePicture(path)
        }
    }
}

fn parse_cell(text: &str) -> Result<Cell> {
    let parts = text
        .split([',', ' ', '(', ')'])
        .filter(|part| !part.is_empty());
    let numbers: Option<Vec<i64>> = parts.map(parse_signed).collect();
    match numbers.as_deref() {
        Some(&[x, y]) if Rect::EVERYWHERE.contains(Cell::new(x, y)) => Ok(Cell::new(x, y)),
        _ => Err(Error::invalid(
            "write two whole numbers, each within 2^62 of 0",
        )),
    }
}

fn parse_signed(text: &str) -> Option<i64> {
    let magnitude = parse_count(text.trim_start_matches(['-', '−', '+'])).ok()?;
    let magnitude = i64::try_from(magnitude).ok()?;
    Some(if text.starts_with(['-', '−']) {
        -magnitude
    } else {
        magnitude
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_read_as_it_is_printed_or_typed() {
        for text in ["(120, -45)", "120 −45", "+1.2e2,-45"] {
            assert_eq!(parse_cell(text), Ok(Cell::new(120, -45)), "{text}");
        }
        for text in ["", "1", "1, 2, 3", "2^62, 0"] {
            assert!(parse_cell(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_chosen_name_is_asked_about_only_if_we_add_its_ending() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("ship.rle");
        std::fs::write(&file, "").unwrap();
        let chosen = |path| action_for_chosen(FilePurpose::SaveBoard, path);
        assert_eq!(
            chosen(file.clone()),
            Action::Send(Command::WriteFile(file.clone()))
        );
        assert_eq!(
            chosen(folder.path().join("ship")),
            Action::Ask(Question::ReplaceFile(FilePurpose::SaveBoard, file))
        );
    }
}

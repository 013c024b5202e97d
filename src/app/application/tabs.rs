//! The window's tabs. The board on show belongs to `App`; all the others are here.

use super::open_board::OpenBoard;
use crate::app::context::TabHeading;
use crate::app::settings::SavedView;
use crate::document::{
    Event, KeptTab, KeptTabs, MOST_TABS, Session, Start, Store, TabId, TabList, TabListFile,
};
use crate::engine::{Devices, Setup};
use crate::life::{Error, Result, Rule};
use rustc_hash::FxHashMap;
use std::path::Path;
use std::task::Waker;

enum HiddenTab {
    Open(Box<OpenBoard>),
    /// It has not been shown since the window started, and costs nothing until it is.
    Kept(Box<KeptTab>),
}

impl HiddenTab {
    fn heading(&self) -> TabHeading {
        match self {
            Self::Open(board) => board.heading(),
            Self::Kept(tab) => TabHeading::of_kept(tab),
        }
    }

    fn id(&self) -> TabId {
        match self {
            Self::Open(board) => board.id,
            Self::Kept(tab) => tab.id,
        }
    }

    fn board_mut(&mut self) -> Option<&mut OpenBoard> {
        match self {
            Self::Open(board) => Some(board),
            Self::Kept(_) => None,
        }
    }
}

/// What every tab's document is started with.
pub struct BoardMaker {
    pub setup: Setup,
    pub store: Store,
    /// Woken whenever a document has something new to show.
    pub waker: Waker,
}

impl BoardMaker {
    fn start(&self, id: TabId, start: Start) -> OpenBoard {
        let store = self.store.for_tab(id);
        OpenBoard::start(id, start, self.setup.clone(), store, self.waker.clone())
    }

    fn open(&self, tab: HiddenTab) -> OpenBoard {
        let kept = match tab {
            HiddenTab::Open(board) => return *board,
            HiddenTab::Kept(kept) => kept,
        };
        let heading = TabHeading::of_kept(&kept);
        let view = SavedView::from_json(&kept.label.view);
        // The document claims the file for itself.
        drop(kept);
        let plays = view.playing;
        let mut board = self.start(heading.id, Start::Kept { plays });
        board.restore(&view);
        board.first_heading = heading;
        board
    }
}

pub struct Tabs {
    /// From left to right.
    hidden: Vec<HiddenTab>,
    /// How many of those lie left of the one on show.
    place: usize,
    /// The documents of closed tabs that are still writing.
    closing: Vec<Session>,
    /// The latest last.
    closed: Vec<TabId>,
    maker: BoardMaker,
    file: TabListFile,
}

impl Tabs {
    /// Gives the board to show first. A resumed one has its old place, and any other comes last.
    pub fn start(start: Start, mut kept: KeptTabs, maker: BoardMaker) -> (Self, OpenBoard) {
        let file = TabListFile::succeeding(&mut kept, &maker.store);
        let resumed = match &start {
            Start::Resumed { path, .. } => TabId::of_autosave(path),
            Start::Fresh { .. } | Start::Kept { .. } | Start::Blank(_) => None,
        };
        let place = kept.tabs.iter().position(|tab| Some(tab.id) == resumed);
        let id = place.map_or_else(TabId::fresh, |place| kept.tabs.remove(place).id);
        let board = maker.start(id, start);
        let mut tabs = Self {
            place: place.unwrap_or(kept.tabs.len()),
            hidden: Vec::from_iter(kept.tabs.into_iter().map(Box::new).map(HiddenTab::Kept)),
            closing: Vec::new(),
            closed: Vec::new(),
            maker,
            file,
        };
        tabs.write_list(&board);
        (tabs, board)
    }

    /// Those of one title are numbered from the second on.
    pub fn headings(&self, shown: &OpenBoard) -> Vec<TabHeading> {
        let mut headings = Vec::from_iter(self.hidden.iter().map(HiddenTab::heading));
        headings.insert(self.place, shown.heading());
        let mut namesakes: FxHashMap<String, usize> = FxHashMap::default();
        for heading in &mut headings {
            let count = namesakes.entry(heading.title.clone()).or_default();
            *count += 1;
            if *count > 1 {
                heading.title = format!("{} {count}", heading.title);
            }
        }
        headings
    }

    fn ids(&self, shown: &OpenBoard) -> Vec<TabId> {
        let mut ids = Vec::from_iter(self.hidden.iter().map(HiddenTab::id));
        ids.insert(self.place, shown.id);
        ids
    }

    fn write_list(&mut self, shown: &OpenBoard) {
        self.file.write(&TabList {
            tabs: self.ids(shown),
            shown: shown.id,
        });
    }

    pub fn hidden_boards(&mut self) -> impl Iterator<Item = &mut OpenBoard> {
        self.hidden.iter_mut().filter_map(HiddenTab::board_mut)
    }

    /// The tab that is `steps` to the right of the one on show, going round at the ends.
    pub fn beside(&self, shown: &OpenBoard, steps: isize) -> TabId {
        let ids = self.ids(shown);
        ids[(self.place as isize + steps).rem_euclid(ids.len() as isize) as usize]
    }

    /// The tab whose present board this autosave is.
    pub fn owner_of(&self, autosave: &Path, shown: &OpenBoard) -> Option<TabId> {
        let id = TabId::of_autosave(autosave).filter(|id| self.ids(shown).contains(id))?;
        let autosaves = self.maker.store.for_tab(id).own_autosaves();
        (autosaves.first()? == autosave).then_some(id)
    }

    /// It does nothing for the tab on show, or for one that has been closed.
    pub fn show(&mut self, id: TabId, shown: &mut OpenBoard) {
        let Some(index) = self.hidden.iter().position(|tab| tab.id() == id) else {
            return;
        };
        let tab = self.hidden.remove(index);
        let is_on_the_left = index < self.place;
        let old_place = self.place - usize::from(is_on_the_left);
        self.place = index + usize::from(!is_on_the_left);
        self.swap_in(shown, old_place, |maker| maker.open(tab));
    }

    pub fn hide(&self, shown: &mut OpenBoard) {
        shown.hide(self.maker.setup.spares.promise());
    }

    /// The old board is hidden first, so that the new one can have its memory.
    fn swap_in(
        &mut self,
        shown: &mut OpenBoard,
        old_place: usize,
        open: impl FnOnce(&BoardMaker) -> OpenBoard,
    ) {
        self.hide(shown);
        let old = std::mem::replace(shown, open(&self.maker));
        self.hidden
            .insert(old_place, HiddenTab::Open(Box::new(old)));
        self.write_list(shown);
    }

    fn check_room(&self) -> Result<()> {
        if self.hidden.len() + 1 < MOST_TABS {
            return Ok(());
        }
        Err(Error::too_large(format!(
            "a window has at most {MOST_TABS} tabs; close one first"
        )))
    }

    fn add_at_end(
        &mut self,
        shown: &mut OpenBoard,
        open: impl FnOnce(&BoardMaker) -> OpenBoard,
    ) -> Result<()> {
        self.check_room()?;
        let old_place = std::mem::replace(&mut self.place, self.hidden.len() + 1);
        self.swap_in(shown, old_place, open);
        Ok(())
    }

    pub fn add_blank(&mut self, rule: Rule, shown: &mut OpenBoard) -> Result<()> {
        self.add_at_end(shown, |maker| {
            maker.start(TabId::fresh(), Start::Blank(rule))
        })
    }

    pub fn can_reopen(&self) -> bool {
        !self.closed.is_empty()
    }

    /// Brings back the tab that was closed last. Call it only once none `is_closing`.
    pub fn reopen(&mut self, shown: &mut OpenBoard) -> Result<()> {
        self.check_room()?;
        let kept = self
            .closed
            .pop()
            .and_then(|id| KeptTab::find(&self.maker.store, id));
        let kept = kept.ok_or_else(|| Error::invalid("there is no closed tab to bring back"))?;
        self.add_at_end(shown, |maker| maker.open(HiddenTab::Kept(Box::new(kept))))
    }

    /// The tab on show gives way to the one that it was opened from, or else to its neighbour. The
    /// last one gives way to a blank board.
    pub fn close(&mut self, id: TabId, shown: &mut OpenBoard) {
        if id == shown.id {
            let neighbour = self.hidden.get(self.place).or(self.hidden.last());
            let opener = shown.opener.filter(|id| self.ids(shown).contains(id));
            match opener.or(neighbour.map(HiddenTab::id)) {
                Some(next) => self.show(next, shown),
                None => {
                    let blank = Start::Blank(shown.status.rule);
                    self.place = 1;
                    self.swap_in(shown, 0, |maker| maker.start(TabId::fresh(), blank));
                }
            }
        }
        let Some(index) = self.hidden.iter().position(|tab| tab.id() == id) else {
            return;
        };
        self.place -= usize::from(index < self.place);
        let tab = self.hidden.remove(index);
        let is_blank = tab.heading() == TabHeading::of_blank(id);
        if let HiddenTab::Open(board) = tab {
            board.session.note_tab_closed();
            self.closing.push(board.session);
        }
        if !is_blank {
            self.closed.push(id);
            self.closed
                .drain(..self.closed.len().saturating_sub(MOST_TABS));
        }
        self.write_list(shown);
    }

    pub fn is_closing(&self) -> bool {
        !self.closing.is_empty()
    }

    /// Gives the last events of the closed tabs whose documents have ended since the last call.
    pub fn poll_closing(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.closing.retain_mut(|session| {
            let last_events = session.try_close();
            let has_ended = last_events.is_some();
            events.extend(last_events.into_iter().flatten());
            !has_ended
        });
        events
    }

    /// Waits for the last autosave of every tab but the one on show, and gives their last events.
    pub fn close_all(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        for board in self.hidden.iter_mut().filter_map(HiddenTab::board_mut) {
            events.extend(board.session.close());
        }
        events.extend(self.closing.iter_mut().flat_map(Session::close));
        self.hidden.clear();
        self.place = 0;
        self.file.close();
        events
    }

    pub fn devices(&self) -> &Devices {
        &self.maker.setup.devices
    }

    /// Hidden boards must let go of a lost device too.
    pub fn note_device_lost(&self) {
        self.maker.setup.spares.drop_all();
    }
}

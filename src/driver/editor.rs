//! Sending edits to the document, and having a worker check them.

use std::cell::Cell;
use std::rc::Rc;

use qboard_engine::{Job, Result};
use qboard_lab::document::{Document, Edit, Landing, OpenedTable};
use qboard_lab::editing::{EditedWorld, Sheet};
use qboard_lab::formats::Fields;
use qboard_lab::frame::Frame;
use qboard_lab::host::Saved;
use qboard_lab::link;
use qboard_lab::outline::Outline;
use qboard_lab::scenario::{Key, Scenario, written};

use super::queue::Request;
use super::{Driver, Inner, Loaded, Revision};
use crate::pool::{RemoteSession, now};

pub struct Editor(pub(super) Driver);

#[derive(Default)]
pub(super) struct EditorState {
    /// How often the document's scenario, or the table that is being corrected, has changed.
    pub changes: u64,
    /// The number of the drag or the typing that is under way.
    gesture: u64,
    /// The document's world in the form in which it is edited, as found for this revision.
    editable: Option<(Revision, Result<EditedWorld>)>,
}

impl Editor {
    /// Opens a link or markup, in place of whatever is still waiting.
    pub fn open(&self, fields: Result<Fields>) {
        self.0.0.borrow_mut().queue.clear();
        let table = fields.as_ref().ok().map(link::table_in).unwrap_or(Ok(None));
        match fields.and_then(|fields| Ok((fields, table?))) {
            Ok((fields, None)) => self.edit(Edit::Open(fields)),
            Ok((fields, Some(table))) => {
                self.edit(Edit::Open(fields));
                self.0.request(Request::Edit(vec![Edit::World(EditedWorld::Table(table.into()))], None));
                self.0.change(|inner| inner.state.editing = true);
            }
            Err(error) => self.defer(async { Err(error) }),
        }
    }

    /// Opens keys that take a while to fetch, in place of whatever is still waiting.
    pub fn open_later(&self, fields: impl Future<Output = Result<Fields>> + 'static) {
        self.0.0.borrow_mut().queue.clear();
        self.defer(async { fields.await.map(Edit::Open) });
    }

    /// Makes an edit that is a step of its own in the history.
    pub fn edit(&self, edit: Edit) {
        self.send(edit, None);
    }

    /// Makes an edit that is undone together with those before it in the same drag or typing.
    pub fn edit_continuously(&self, edit: Edit) {
        let gesture = self.0.0.borrow().editor.gesture;
        self.send(edit, Some(gesture));
    }

    pub fn end_gesture(&self) {
        self.0.0.borrow_mut().editor.gesture += 1;
    }

    /// Makes several edits as one step.
    pub fn edit_together(&self, edits: Vec<Edit>) {
        self.0.request(Request::Edit(edits, None));
    }

    /// Makes an edit that takes a while to prepare, such as opening a file. Later requests wait for it.
    pub fn defer(&self, edit: impl Future<Output = Result<Edit>> + 'static) {
        self.0.request(Request::Deferred(Box::pin(async { edit.await.map(Some) })));
    }

    /// Makes the edit that `decide` finds once all earlier requests are done, so that quick key presses all count.
    pub fn decide(&self, decide: impl FnOnce(&Outline, &Frame) -> Option<Edit> + 'static) {
        let driver = self.0.clone();
        let job: Job<_> =
            Box::pin(
                async move { Ok(driver.state().shown.as_ref().and_then(|(outline, frame)| decide(outline, frame))) },
            );
        self.0.request(Request::Deferred(job));
    }

    pub fn undo(&self) {
        self.0.request(Request::Undo);
    }

    pub fn redo(&self) {
        self.0.request(Request::Redo);
    }

    /// Opens or closes the Edit panel.
    pub fn set_open(&self, is_open: bool) {
        self.0.change(|inner| inner.state.editing = is_open);
        self.decide(|_, _| None);
    }

    /// Shows how the table that the document's world came from was read.
    pub fn show_table(&self) {
        let table =
            self.0.document().scenario().and_then(|scenario| OpenedTable::of_world(scenario.shared.world.as_ref()?));
        self.0.change(|inner| (inner.state.table, inner.state.is_table_refused) = (table.map(Rc::new), false));
    }

    pub fn close_table(&self) {
        if self.0.state().table.is_some() {
            self.0.change(|inner| inner.state.dismiss_file());
        }
    }

    /// The document's world as rows of transitions.
    pub async fn sheet(&self) -> Result<Sheet> {
        self.0.loaded()?.session.sheet().await
    }

    pub async fn save(&self, saved: Saved) -> Result<String> {
        self.0.caught_up().await;
        self.0.loaded()?.session.save(saved).await
    }

    /// The document with every default and the current step written out.
    pub fn scenario(&self) -> Option<Scenario> {
        Some(Scenario { step: Some(self.0.playback().step()), ..self.0.document().written_out()? })
    }

    /// The keys for a link: the document, any table that is still being corrected, and what Let me play has set aside.
    /// Until a scenario has been
    /// accepted, they are those that were given.
    pub fn link_fields(&self) -> Fields {
        let inner = self.0.0.borrow();
        let drafts = || inner.document.drafts().iter().map(|draft| &draft.edit);
        let given = drafts().chain(inner.queue.pending_edits()).rev().find_map(|edit| match edit {
            Edit::Open(fields) => Some(fields.clone()),
            _ => None,
        });
        let is_given = given.is_some();
        let mut fields = given.or_else(|| Some(self.scenario()?.to_fields())).unwrap_or_default();
        let table = drafts().find_map(|edit| match edit {
            Edit::World(EditedWorld::Table(table)) => Some(&**table),
            _ => None,
        });
        link::set_table(&mut fields, table);
        if let Some(method) = inner.document.method_after_play().filter(|_| !is_given) {
            fields.insert_text(written::AFTER_PLAY, &method.to_json());
        }
        fields
    }

    /// What a script reads. It sees its own changes at once, before they have been checked.
    pub fn scenario_for_scripts(&self) -> Fields {
        let inner = self.0.0.borrow();
        let is_by_script = |edit: &&Edit| matches!(edit, Edit::Open(_) | Edit::Attribute { .. });
        let edits: Vec<Edit> = inner.queue.pending_edits().filter(is_by_script).cloned().collect();
        match inner.document.preview(&edits) {
            Ok(mut scenario) if edits.iter().any(|edit| matches!(edit, Edit::Attribute { .. })) => {
                if inner.loaded.is_some() && !edits.iter().any(Edit::replaces_world) {
                    scenario.step.get_or_insert(self.0.playback().step());
                }
                scenario.to_fields()
            }
            _ => {
                let mut fields = self.link_fields();
                [written::DRAFT, written::AFTER_PLAY].into_iter().for_each(|key| fields.remove(key));
                fields
            }
        }
    }

    fn send(&self, edit: Edit, gesture: Option<u64>) {
        // The editor still shows the old world then, and a change to that would throw the new one away.
        if matches!(edit, Edit::World(_)) && self.0.0.borrow().is_world_being_replaced() {
            return;
        }
        self.0.request(Request::Edit(vec![edit], gesture));
    }

    pub(super) async fn apply(&self, edits: Vec<Edit>, gesture: Option<u64>) -> Result<()> {
        let opens = edits.iter().any(|edit| matches!(edit, Edit::Open(_) | Edit::File(_)));
        let (mut document, step) = (self.0.document().clone(), self.0.playback().wanted_step());
        self.0.0.borrow_mut().state.notice = None;
        let opening = edits.iter().rfind(|edit| edit.replaces_world() || matches!(edit, Edit::World(_))).cloned();
        let applied = document.apply(edits, gesture, step, async |scenario| self.load(scenario).await).await;
        let mut inner = self.0.0.borrow_mut();
        if let Some(edit) = opening {
            let accepted = document.scenario().filter(|_| applied.is_ok());
            inner.state.follow_opening(&edit, accepted);
        }
        let applied = applied?;
        if (opens || inner.loaded.is_none()) && applied.checked.is_some() {
            inner.reset_grader();
            inner.playback.is_newly_opened = true;
        }
        inner.commit(document, applied.checked, applied.position);
        Ok(())
    }

    /// Loads the state of the document that `go_to` leads to, if it tells that there is one.
    pub(super) async fn restore(&self, go_to: fn(&mut Document, u64) -> Option<Landing>) -> Result<()> {
        let mut document = self.0.document().clone();
        let showed_table = self.0.state().table.is_some();
        self.0.0.borrow_mut().state.dismiss_file();
        if let Some(landing) = go_to(&mut document, self.0.playback().wanted_step())
            && let Some(scenario) = document.scenario()
        {
            let loaded = self.load(scenario).await?;
            self.0.0.borrow_mut().commit(document, Some(loaded), landing);
        }
        if showed_table {
            self.show_table();
        }
        Ok(())
    }

    /// Opens `scenario` in a worker, which checks it.
    async fn load(&self, scenario: &Scenario) -> Result<Loaded> {
        thread_local!(static LAST_REVISION: Cell<u64> = const { Cell::new(0) });
        let (started, follows) = (now(), self.0.0.borrow().loaded.clone());
        let recordings = self.0.grader().recordings();
        let session =
            RemoteSession::new(scenario.to_json().into(), recordings, follows.as_ref().map(|old| &old.session));
        let outline = session.outline().await?;
        let revision = Revision(LAST_REVISION.replace(LAST_REVISION.get() + 1));
        Ok(Loaded { revision, session, outline, load_ms: now() - started })
    }

    /// Finds the form in which the document's world is edited, while the Edit panel is open.
    pub(super) async fn find_editable_world(&self) {
        let (Ok(loaded), true) = (self.0.loaded(), self.0.state().editing) else { return };
        if self.0.0.borrow().editor.editable.as_ref().is_some_and(|(revision, _)| *revision == loaded.revision) {
            return;
        }
        let at_once = self.0.0.borrow().editable_at_once(&loaded.outline);
        let world = match at_once {
            Some(world) => Ok(world),
            None => self.sheet().await.map(|sheet| EditedWorld::Table(sheet.into())),
        };
        self.0.change(|inner| {
            inner.editor.editable = Some((loaded.revision, world));
            inner.show_entered();
        });
    }
}

impl Inner {
    fn commit(&mut self, document: Document, loaded: Option<Loaded>, position: Landing) {
        let field = Key::top("world");
        let is_same = document.scenario().is_some()
            && document.scenario() == self.document.scenario()
            && document.draft(&field) == self.document.draft(&field);
        self.editor.changes += u64::from(!is_same || loaded.is_some());
        self.document = document;
        if let Some(loaded) = loaded {
            self.state.view = loaded.outline.view.clone();
            if self.state.editing
                && let Some(world) = self.editable_at_once(&loaded.outline)
            {
                self.editor.editable = Some((loaded.revision, Ok(world)));
            }
            self.loaded = Some(Rc::new(loaded));
            self.playback.needs_frame = true;
            self.follow_task_with_class();
        }
        self.land(position);
    }

    /// The document's world for the editor, if that takes no worker.
    fn editable_at_once(&self, outline: &Outline) -> Option<EditedWorld> {
        if let Some(bandit) = outline.bandit() {
            return Some(EditedWorld::Arms(bandit.clone()));
        } else if let Some(layout) = outline.layout().filter(|layout| layout.compiled) {
            return Some(EditedWorld::Map(layout.map.clone()));
        }
        let entry = self.document.scenario()?.entries().swap_remove(outline.derived.watched);
        Some(EditedWorld::Table(Sheet::as_typed(entry.world?.own()?)?.into()))
    }

    fn is_world_being_replaced(&self) -> bool {
        self.queue.pending_edits().any(Edit::replaces_world)
    }

    /// Puts what has been entered, and has not or not yet entered the document, in the controls and the editor.
    pub(super) fn show_entered(&mut self) {
        let drafts = self.document.drafts();
        let mut controls = self.loaded.as_ref().map(|loaded| loaded.outline.controls.clone()).unwrap_or_default();
        let mut edited = if self.state.editing { self.editor.editable.clone().map(|(_, world)| world) } else { None };
        for edit in drafts.iter().map(|draft| &draft.edit).chain(self.queue.pending_edits()) {
            match edit {
                Edit::Control(key, widget) => controls.iter_mut().for_each(|control| control.enter(key, widget)),
                Edit::World(world) => edited = Some(Ok(world.clone())),
                _ => {}
            }
        }
        (self.state.controls, self.state.edited, self.state.drafts) = (Rc::new(controls), edited, drafts.to_vec());
    }
}

//! All that the inspector keeps while a page is open.

use std::error::Error;

use mirrorset_ecs::{Entity, World, WorldId};
use mirrorset_live::text::abridged;

use crate::command::{Change, Command, Inbox, Tab};
use crate::edits::{Edits, first_draft};
use crate::model::entities::EntityRows;
use crate::model::fields::{Editor, Fields, ResourceFields, Subject};
use crate::model::nodes::NodeTree;
use crate::model::origins::{Appearances, NodeDetails};
use crate::model::publish;
use crate::model::systems::{SystemRows, Systems};
use crate::model::timeline::{Rankings, Timeline};
use crate::model::toolbar::{Scrubber, Toolbar};
use crate::options::Options;
use crate::playback::Playback;
use crate::program::Program;

/// In bytes. An error may quote all that was typed.
const LONGEST_ERROR: usize = 500;

/// What a session is lent for one frame.
pub(crate) struct Turn<'a, 'v> {
    /// The program's.
    pub(crate) world: &'a mut World,
    pub(crate) program: Program<'a, 'v>,
    pub(crate) options: &'a Options,
    pub(crate) playback: &'a mut Playback,
    /// The inspector's.
    pub(crate) model: &'a mut World,
}

pub(crate) struct Session {
    pub(crate) world: WorldId,
    tab: Tab,
    selected: Option<Entity>,
    /// Whether the tree has yet to be scrolled to that.
    must_reveal: bool,
    notice: String,
    entities: EntityRows,
    nodes: NodeTree,
    systems: Systems,
    timeline: Timeline,
    edits: Edits,
}

impl Session {
    pub(crate) fn open(turn: &mut Turn<'_, '_>) -> Self {
        turn.model.insert_resource(Inbox::default());
        turn.model.insert_resource(Editor::default());
        let mut timeline = Timeline::default();
        timeline.collect(&mut turn.program, None);
        Self {
            world: turn.world.id(),
            tab: Tab::default(),
            selected: None,
            must_reveal: false,
            notice: String::new(),
            entities: EntityRows::new(turn.world),
            nodes: NodeTree::default(),
            systems: Systems::default(),
            timeline,
            edits: Edits::default(),
        }
    }

    /// Makes way for another session in the same pages. What they have just asked for was meant for this one.
    pub(crate) fn clear(self, model: &mut World) {
        self.entities.despawn_all(model);
        model.remove_resource::<Scrubber>();
    }

    /// Notes what the frame that has just run did.
    pub(crate) fn record_frame(&mut self, turn: &mut Turn<'_, '_>) {
        self.timeline.collect(&mut turn.program, Some(turn.playback.frame));
        if let Some(schedule) = turn.program.schedule() {
            self.systems.sample(schedule);
        }
    }

    /// Does what the pages have asked for, and brings the model up to date.
    pub(crate) fn update(&mut self, turn: &mut Turn<'_, '_>) {
        let mut commands =
            turn.model.resource_mut::<Inbox>().map(|mut inbox| std::mem::take(&mut inbox.0)).unwrap_or_default();
        let scrubbed = turn.model.resource::<Scrubber>().and_then(|scrubber| scrubber.wanted);
        commands.extend(scrubbed.map(|frame| Command::from(Change::GoToFrame(frame))));
        for command in commands {
            self.notice = self.obey(turn, command).err().map(|error| error.to_string()).unwrap_or_default();
        }
        self.entities.update(turn.world, turn.options, turn.model);
        self.publish_tab(turn);
        self.publish_toolbar(turn);
    }

    fn obey(&mut self, turn: &mut Turn<'_, '_>, command: Command) -> Result<(), Box<dyn Error>> {
        match command {
            Command::Show(tab) => self.tab = tab,
            Command::GoToEntity(entity) => {
                self.select(turn.model, entity);
                (self.tab, self.must_reveal) = (Tab::Entities, true);
            }
            Command::SelectEntity(entity) => self.select(turn.model, entity),
            Command::SelectNode(place) => {
                self.nodes.select(turn.program.view(place.view).ok_or("that view has gone")?, place);
            }
            Command::ToggleNode(place) => self.nodes.toggle(place),
            Command::ShowMoreNodes(place) => self.nodes.list_more(place),
            Command::MoveAmongNodes(arrow) => self.nodes.press(&mut turn.program, arrow),
            Command::SelectFrame(frame) => self.timeline.select(frame),
            Command::MoveAmongFrames(arrow) => self.timeline.press(arrow, turn.playback.frame),
            Command::ToggleLogsOf(system) => self.systems.toggle(system),
            Command::Change(_) if turn.options.is_read_only => return Err("the inspector is read-only".into()),
            Command::Change(change) => {
                self.change(turn, change)?;
                self.push_paused_views(turn)?;
            }
        }
        Ok(())
    }

    /// An editor left open would take the focus when its entity is next passed over.
    fn select(&mut self, model: &mut World, entity: Entity) {
        if self.selected.replace(entity) != Some(entity) {
            publish(model, Editor::default());
        }
    }

    fn change(&mut self, turn: &mut Turn<'_, '_>, change: Change) -> Result<(), Box<dyn Error>> {
        let Turn { world, program, options, playback, model } = turn;
        let schedule = program.schedule().ok_or("the program has no schedule");
        match change {
            Change::ApplyDraft | Change::Remove(_) | Change::Spawn | Change::Undo | Change::Redo => {
                self.must_reveal = true;
            }
            Change::Step | Change::StepBack | Change::GoToFrame(_) => self.timeline.select(None),
            _ => {}
        }
        match change {
            Change::OpenEditor(slot) => {
                let draft = first_draft(world, options, slot)?;
                model.insert_resource(Editor { slot: Some(slot), draft, error: String::new() });
            }
            Change::CloseEditor => model.insert_resource(Editor::default()),
            Change::ApplyDraft => {
                if let Some(mut editor) = model.resource_mut::<Editor>()
                    && let Some(slot) = editor.slot
                {
                    match self.edits.write(world, options, slot, &editor.draft) {
                        Ok(()) => *editor = Editor::default(),
                        Err(error) => editor.error = abridged(format_args!("{error}"), LONGEST_ERROR),
                    }
                }
            }
            Change::Remove(slot) => self.edits.remove(world, options, slot)?,
            Change::Spawn => {
                let entity = self.edits.spawn(world, options)?;
                self.select(model, entity);
            }
            Change::Despawn(entity) => self.edits.despawn(world, options, entity)?,
            Change::Undo => self.edits.undo(world)?,
            Change::Redo => self.edits.redo(world)?,
            Change::SetEnabled(system, is_enabled) => schedule?.set_enabled(system, is_enabled)?,
            Change::SetPaused(is_paused) => (playback.is_paused, playback.steps) = (is_paused, 0),
            Change::Step => (playback.is_paused, playback.steps) = (true, playback.steps.saturating_add(1)),
            Change::StepBack => {
                let frame = playback.frame.saturating_sub(1);
                playback.go_to(world, schedule?, frame)?;
            }
            Change::GoToFrame(frame) => playback.go_to(world, schedule?, frame)?,
        }
        Ok(())
    }

    /// Nothing else would show an edit or another frame to the views of a paused schedule.
    fn push_paused_views(&mut self, turn: &mut Turn<'_, '_>) -> Result<(), Box<dyn Error>> {
        let mut failure = None;
        if turn.playback.is_paused {
            turn.program.for_each_view(|_, name, view| {
                if let Err(error) = view.catch_up(turn.world) {
                    failure = Some(format!("{name}: {error}"));
                }
            });
            self.timeline.collect(&mut turn.program, None);
        }
        failure.map_or(Ok(()), |failure| Err(failure.into()))
    }

    /// Only the tab that is shown costs anything.
    fn publish_tab(&mut self, turn: &mut Turn<'_, '_>) {
        let Turn { world, program, options, playback, model } = turn;
        let (world, options): (&World, &Options) = (world, options);
        let edited = model.resource::<Editor>().and_then(|editor| editor.slot);
        match self.tab {
            Tab::Entities => {
                let entity = self.selected.filter(|&entity| world.contains(entity));
                self.entities.select(model, entity);
                if std::mem::take(&mut self.must_reveal) {
                    self.entities.reveal_selected(model);
                }
                publish(model, Subject::new(world, options, self.selected));
                publish(model, entity.map(|it| Fields::of_entity(world, options, it, edited)).unwrap_or_default());
                publish(model, entity.map(|it| Appearances::of(world, program, options, it)).unwrap_or_default());
                publish(model, self.nodes.rows(program, entity));
                match self.nodes.selected.and_then(|place| NodeDetails::of(program, options, place)) {
                    Some(details) => publish(model, details),
                    None => _ = model.remove_resource::<NodeDetails>(),
                }
            }
            Tab::Resources => publish(model, ResourceFields(Fields::of_resources(world, options, edited))),
            Tab::Systems => {
                match program.schedule().map_or_else(|| Ok(SystemRows::default()), |it| self.systems.rows(it)) {
                    Ok(rows) => publish(model, rows),
                    Err(error) => self.notice = error.to_string(),
                }
                publish(model, self.systems.log_lines(options.logs.as_ref()));
            }
            Tab::Timeline => {
                publish(model, self.timeline.bars(playback.frame));
                publish(model, self.timeline.patch(options, playback.frame));
                publish(model, Rankings::of(program));
            }
        }
    }

    fn publish_toolbar(&self, turn: &mut Turn<'_, '_>) {
        let Turn { program, options, playback, model, .. } = turn;
        let notice = match &playback.failure {
            Some(failure) if self.notice.is_empty() => format!("Time travel is off: {failure}"),
            _ => self.notice.clone(),
        };
        let toolbar = Toolbar {
            tab: self.tab,
            is_read_only: options.is_read_only,
            can_pause: !options.is_read_only && program.schedule().is_some(),
            is_paused: playback.is_paused,
            next_undo: self.edits.next_undo(),
            next_redo: self.edits.next_redo(),
            notice,
        };
        publish(model, toolbar);
        publish(model, Scrubber { frame: playback.frame, reach: playback.reach(), wanted: None });
    }
}

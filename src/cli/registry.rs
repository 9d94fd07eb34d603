//! The plugins of a program, by name.

use super::args::{Cases, Shared};
use super::declared::Declared;
use super::failure::Failure;
use super::plugins::AnyPlugin;
use crate::model::policy::catalog::Names;
use crate::run::task::Task;

#[derive(Default)]
pub(super) struct Registry(Names<AnyPlugin>);

impl Registry {
    /// It takes the place of any plugin of the same name.
    pub fn add(&mut self, plugin: AnyPlugin) {
        self.0.insert(plugin.declared.name, plugin);
    }

    pub fn all(&self) -> impl Iterator<Item = &AnyPlugin> {
        self.0.values()
    }

    pub fn find(&self, name: &str) -> Result<&AnyPlugin, Failure> {
        let is_named = |plugin: &&AnyPlugin| {
            plugin.declared.names().any(|known| known.eq_ignore_ascii_case(name))
        };
        self.all().find(is_named).ok_or_else(|| {
            let names: Vec<_> = self.all().flat_map(|plugin| plugin.declared.names()).collect();
            Failure::new(format!("unknown problem `{name}`; valid names: {}", names.join(", ")))
        })
    }

    /// The plugin of these cases, if it has an answer to the task.
    pub fn find_for(
        &self,
        cases: &Cases,
        task: Task,
        shared: &Shared,
    ) -> Result<&AnyPlugin, Failure> {
        let plugin = self.find(&cases.problem)?;
        let Declared { name, objective, unbounded, .. } = plugin.declared;
        // Without a score, the solutions of an unbounded problem are ranked by their length.
        let option = match task {
            _ if objective.is_scored() => return Ok(plugin),
            Task::CountByScore => "--by-score",
            Task::Top { .. } if !unbounded => "--top",
            _ if shared.within.is_some() && !unbounded => "--within",
            _ => return Ok(plugin),
        };
        Err(Failure::new(format!("{option} needs a score, and {name} has none")))
    }
}

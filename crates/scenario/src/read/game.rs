//! Reads the `[game]` table, which the board itself passes over.

use serde::de::DeserializeOwned;

use super::budget;
use super::table::Table;
use crate::{Rules, ScenarioError};

impl Rules {
    /// The file's `[game]` table, as a type of yours. It keeps numbers that only the game reads,
    /// such as when to retreat, beside the weights that they are tuned with.
    ///
    /// ```
    /// # use defilade_scenario::Rules;
    /// #[derive(Debug, serde::Deserialize)]
    /// struct Settings {
    ///     retreat_below: f32,
    /// }
    ///
    /// let rules = Rules::new("rules.toml", "[game]\nretreat_below = -0.25");
    /// assert_eq!(rules.game::<Settings>()?.retreat_below, -0.25);
    ///
    /// let rules = Rules::new("rules.toml", "[game]\nretreat_below = 'never'");
    /// assert_eq!(rules.game::<Settings>().unwrap_err().line(), Some(2));
    /// # Ok::<(), defilade_scenario::ScenarioError>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not TOML, has no such table, or the table does not fit the type.
    #[doc(alias = "settings")]
    pub fn game<S: DeserializeOwned>(&self) -> Result<S, ScenarioError> {
        let read = || {
            budget::parsed_size(self.text())?;
            let mut root = Table::parse(self.text())?;
            root.with_table("game", Table::read)?.ok_or_else(|| root.missing("game"))
        };
        read().map_err(|fault| self.error(fault))
    }
}

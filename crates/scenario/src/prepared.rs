//! What a front end in another language needs: questions that its users write in code, and the
//! names of the classes.

use std::sync::{Arc, Weak};
use std::{fmt, ptr};

use defilade::query::Explanation;

use crate::question::Query;
use crate::read::{self, Compiled};
use crate::{Answer, Asker, Board, Rules, ScenarioError, Scratch};

/// What a prepared question is called while it is read. Messages leave it out.
const NAME: &str = "question";

/// A question that is not in the rules, from [`Board::prepare`].
pub struct Prepared {
    /// The rules whose layers, factions and classes it names.
    rules: Weak<Compiled>,
    query: Query,
}

impl Board {
    /// Reads a question from the keys of a `[queries.NAME]` table. The board does not change.
    #[doc(hidden)]
    pub fn prepare(&mut self, keys: &str) -> Result<Prepared, ScenarioError> {
        let query = read::lone_query(self, NAME, keys);
        let query = query.map_err(|fault| unplaced(self.rules().error(fault)))?;
        Ok(Prepared { rules: Arc::downgrade(&self.rules), query })
    }

    /// The name of each class, by its index.
    #[doc(hidden)]
    pub fn class_names(&self) -> &[String] {
        &self.rules.names.classes
    }
}

impl Rules {
    /// [`Board::class_names`], for making the terrain before there is a board.
    #[doc(hidden)]
    pub fn class_names(&self) -> Result<Vec<String>, ScenarioError> {
        read::class_names(self).map_err(|fault| self.error(fault))
    }
}

impl Prepared {
    /// Whether a board runs the rules that it was prepared for. A reload ends that.
    pub fn suits(&self, board: &Board) -> bool {
        ptr::eq(self.rules.as_ptr(), Arc::as_ptr(&board.rules))
    }

    /// Like [`Board::ask_many`].
    ///
    /// # Errors
    /// As for that, or if it does not [suit](Self::suits) the board.
    pub fn ask_many<'a>(
        &self,
        board: &Board,
        scratch: &mut Scratch,
        askers: impl IntoIterator<Item = Asker<'a>>,
    ) -> Result<Vec<Answer>, ScenarioError> {
        board.answer_each(scratch, self.query(board)?, askers.into_iter()).map_err(unplaced)
    }

    /// Like [`Board::explain`].
    ///
    /// # Errors
    /// As for [`ask_many`](Self::ask_many).
    pub fn explain(
        &self,
        board: &Board,
        asker: Asker,
        at: [i32; 2],
    ) -> Result<Option<Explanation>, ScenarioError> {
        board.asking(self.query(board)?, &asker).and_then(|it| it.explain(at)).map_err(unplaced)
    }

    fn query(&self, board: &Board) -> Result<&Query, ScenarioError> {
        let stale = || ScenarioError::new("the question was prepared for other rules");
        self.suits(board).then_some(&self.query).ok_or_else(stale)
    }
}

/// Takes the place off an error, since the question is not in the rules' file.
fn unplaced(error: ScenarioError) -> ScenarioError {
    if error.path().is_none() {
        return error;
    }
    ScenarioError::new(error.cause().trim_start_matches(&format!("queries.{NAME}: ")))
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").finish_non_exhaustive()
    }
}

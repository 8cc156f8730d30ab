//! The plugin trait.

use std::any::Any;
use std::error::Error;
use std::fmt;

use defilade_grid::{Field, Grid, Mix, Topology};

use crate::{Share, SourceId, Update};

/// Anything that gives a number for each cell and can live in a [`Stack`](crate::Stack).
///
/// Recipes, routes and pictures read a layer through its [`view`](Self::view) alone, so yours works
/// wherever ours do. A plain [`Field<f32>`] is a layer that changes only when you change it.
///
/// ```
/// use defilade_grid::{Field, Mix};
/// use defilade_influence::{Layer, LayerError, Update};
///
/// /// Water that rises by one unit a second.
/// struct Tide(Field);
///
/// impl Layer for Tide {
///     fn update(&mut self, update: &Update) -> Result<(), LayerError> {
///         self.0.fill(update.now().as_secs_f32());
///         Ok(())
///     }
///
///     fn view(&self) -> Mix<'_> {
///         self.0.view().into()
///     }
/// }
/// ```
pub trait Layer<T: Topology = Grid>: Any + Send + Sync {
    /// Brings the values up to date. Write them through [`Field::edit`] or [`Field::set`], so that
    /// readers learn what changed and redo no more than that.
    ///
    /// # Errors
    /// Any error of yours converts with `?`. The stack reports it under the layer's name.
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError>;

    /// The values, as of the last update.
    fn view(&self) -> Mix<'_>;

    /// Another reading of the layer, such as one faction's, or `None` if it has no such channel.
    fn channel(&self, _channel: Channel) -> Option<Mix<'_>> {
        None
    }

    /// The channel that `name` stands for in data, where it is written `layer.name`.
    fn channel_named(&self, _name: &str) -> Option<Channel> {
        None
    }

    /// The reverse of [`channel_named`](Self::channel_named), for messages.
    fn channel_name(&self, _channel: Channel) -> Option<String> {
        None
    }

    /// What one source adds, if it is in this layer and can be taken out again.
    fn share(&self, _source: SourceId) -> Option<Share<'_>> {
        None
    }
}

impl<T: Topology> Layer<T> for Field<f32> {
    fn update(&mut self, _: &Update<'_, T>) -> Result<(), LayerError> {
        Ok(())
    }

    fn view(&self) -> Mix<'_> {
        self.into()
    }
}

/// One of a layer's readings. The number means whatever the layer says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Channel(pub u32);

/// Why a layer could not be updated: any error, boxed.
#[derive(Debug)]
pub struct LayerError(Box<dyn Error + Send + Sync>);

impl LayerError {
    /// An error that is only a message.
    pub fn message(text: impl Into<String>) -> Self {
        Self(text.into().into())
    }

    /// The error inside, if it is an `E`.
    pub fn downcast_ref<E: Error + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

impl<E: Error + Send + Sync + 'static> From<E> for LayerError {
    fn from(error: E) -> Self {
        Self(Box::new(error))
    }
}

impl fmt::Display for LayerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

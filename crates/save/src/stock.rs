//! The kinds under which Defilade's own layers are saved. Files depend on these names.

use defilade_grid::{Field, Topology};
use defilade_influence::{Diffusion, Influence};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Format;

pub(crate) fn register<T: Topology + Serialize + DeserializeOwned>(format: Format<T>) -> Format<T> {
    format
        .with::<Field>("defilade/field")
        .with::<Influence<T>>("defilade/influence")
        .with::<Diffusion<T>>("defilade/diffusion")
}

//! The kinds under which Defilade's own layers are saved. Files depend on these names.

use std::any::Any;

use defilade_grid::{Field, Topology};
use defilade_influence::{Coarse, Diffusion, Influence, Memory, Spread};
#[cfg(feature = "layers")]
use defilade_layers::{
    Assets, BodyCount, Combat, Fog, Occupancy, Passability, Resources, Search, Sound, TurnThreat,
    Visibility,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Format;

pub(crate) fn register<T: Topology + Serialize + DeserializeOwned>(format: Format<T>) -> Format<T> {
    #[cfg(feature = "layers")]
    let format = format
        .with::<Assets<T>>("defilade/assets")
        .with::<BodyCount<T>>("defilade/body-count")
        .with::<Combat<T>>("defilade/combat")
        .with::<Fog<T>>("defilade/fog")
        .with::<Occupancy<T>>("defilade/occupancy")
        .with::<Passability<T>>("defilade/passability")
        .with::<Resources<T>>("defilade/resources")
        .with::<Search<T>>("defilade/search")
        .with::<Sound<T>>("defilade/sound")
        .with::<TurnThreat<T>>("defilade/turn-threat")
        .with::<Visibility<T>>("defilade/visibility");
    #[cfg(feature = "query")]
    let format = format.with::<defilade_query::RecipeLayer>("defilade/recipe");
    let mut format = format
        .with::<Diffusion<T>>("defilade/diffusion")
        .with::<Field>("defilade/field")
        .with::<Influence<T>>("defilade/influence")
        .with::<Memory<T>>("defilade/memory")
        .with::<Spread<T>>("defilade/spread");
    // These layers are for grids alone.
    if let Some(for_grids) = (&mut format as &mut dyn Any).downcast_mut::<Format>() {
        for_grids.register_clearance("defilade/clearance");
        for_grids.register::<Coarse<Diffusion>>("defilade/coarse-diffusion");
        for_grids.register::<Coarse<Influence>>("defilade/coarse-influence");
        for_grids.register::<Coarse<Spread>>("defilade/coarse-spread");
    }
    format
}

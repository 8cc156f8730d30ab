//! Questions on a map that is not a grid.

use defilade_graph::Waypoints;
use defilade_grid::{Field, Terrain, Tile};
use defilade_influence::Stack;
use defilade_query::{Area, Filter, QueryError, Recipe, Spot};
use defilade_vision::{Sight, SightError};
use petgraph::graph::{NodeIndex, UnGraph};

#[test]
fn a_road_of_waypoints_answers_as_a_row_of_cells_would() {
    let mut graph = UnGraph::<[f32; 2], ()>::default();
    let nodes: Vec<_> = (0..40).map(|step| graph.add_node([2.0 * step as f32, 0.0])).collect();
    graph.extend_with_edges(nodes.windows(2).map(|pair| (pair[0], pair[1])));
    let mut terrain = Terrain::new(Waypoints::new(&graph, |&point| point).unwrap());
    terrain.set(nodes[19], Tile::WALL).unwrap();
    let mut stack = Stack::new(&terrain);
    let teeth = Field::from_fn(terrain.topology(), |node: NodeIndex| (node.index() % 10) as f32);
    let high = Recipe::of(stack.add("teeth", teeth).unwrap());

    let index = |spot: Spot<NodeIndex>| spot.at.index();
    let best = |area| high.best(&stack, &area).map(|spot| spot.map(index));
    assert_eq!(best(Area::map(&terrain)), Ok(Some(9)));
    assert_eq!(best(Area::map(&terrain).with_asker(nodes[20])), Ok(Some(29)));
    assert_eq!(best(Area::disc(&terrain, nodes[20], 6.0)), Ok(Some(18)));
    assert_eq!(best(Area::walk(&terrain, nodes[20], 6.0)), Ok(Some(23)));
    let hidden = Area::map(&terrain).with_filter(Filter::hidden_from(nodes[0], Sight::new(5.0)));
    assert_eq!(best(hidden), Err(QueryError::Sight(SightError::NotAGrid)));

    let mut scores = high.scores(&stack, &Area::map(&terrain)).unwrap();
    assert_eq!(scores.peaks().map(index).collect::<Vec<_>>(), [9, 29, 39, 18]);
    assert_eq!(scores.spaced(21.0).unwrap().map(index).collect::<Vec<_>>(), [9, 29]);
    assert_eq!(scores.gradient(nodes[4]), Some([0.5, 0.0]));
}

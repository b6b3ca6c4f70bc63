//! The moves that lie on cheapest solutions, and the paths along them in the order of their labels.

use std::collections::{HashMap, HashSet, VecDeque};

use super::POLL_INTERVAL;
use crate::host::{Claim, SearchHost, SearchResult};
use crate::packed::Answers;

/// What an edge takes, with its share of the maps.
const EDGE_BYTES: usize = 160;

#[derive(Default)]
struct Vertex {
    state: u32,
    is_goal: bool,
    /// Labels with the vertices that they lead to.
    edges: Vec<(u32, u32)>,
}

/// The start is vertex 0.
pub struct SolutionGraph {
    vertices: HashMap<u32, Vertex>,
    wants_all: bool,
    /// The vertices of the path, each with how many of its edges have been tried.
    path: Vec<(u32, usize)>,
    states_on_path: HashSet<u32>,
    _claim: Claim,
}

impl SolutionGraph {
    /// `entering` gives the state of a vertex, and the label and source of each edge into it.
    /// Unless all are wanted, the one path is the first of those with the fewest free moves.
    pub fn new(
        goals: impl Iterator<Item = u32>,
        entering: impl Fn(u32) -> (u32, Vec<(u32, u32)>),
        is_free: impl Fn(u32) -> bool,
        wants_all: bool,
        host: &mut dyn SearchHost,
    ) -> SearchResult<SolutionGraph> {
        let mut claim = Claim::new(host);
        let mut vertices: HashMap<u32, Vertex> = HashMap::new();
        // A breadth-first search from the goals, in which only free moves count.
        let mut free_moves = HashMap::new();
        let mut waiting: VecDeque<(u32, u32)> = goals.map(|goal| (goal, 0)).collect();
        waiting.iter().for_each(|&(goal, _)| vertices.entry(goal).or_default().is_goal = true);
        while let Some((vertex, count)) = waiting.pop_front() {
            if free_moves.contains_key(&vertex) {
                continue;
            }
            host.poll(&|| "tracing the solution".to_owned())?;
            free_moves.insert(vertex, count);
            let (state, edges) = entering(vertex);
            vertices.entry(vertex).or_default().state = state;
            claim.add(edges.len() * EDGE_BYTES)?;
            for (label, source) in edges {
                vertices.entry(source).or_default().edges.push((label, vertex));
                match is_free(label) {
                    true => waiting.push_back((source, count + 1)),
                    false => waiting.push_front((source, count)),
                }
            }
        }
        for (number, vertex) in &mut vertices {
            vertex.edges.sort_unstable();
            vertex.edges.retain(|(label, next)| {
                wants_all || free_moves[number] == free_moves[next] + u32::from(is_free(*label))
            });
        }
        let states_on_path = HashSet::from([vertices[&0].state]);
        Ok(SolutionGraph { vertices, wants_all, path: vec![(0, 0)], states_on_path, _claim: claim })
    }
}

impl Answers for SolutionGraph {
    /// Paths that repeat a state, which moves of no cost allow, are left out.
    fn next(&mut self, host: &mut dyn SearchHost) -> SearchResult<Option<Vec<u32>>> {
        for turn in 1u64.. {
            if turn.is_multiple_of(POLL_INTERVAL) {
                host.poll(&|| "listing solutions".to_owned())?;
            }
            let Some((number, tried)) = self.path.last_mut() else { break };
            let vertex = &self.vertices[number];
            *tried += 1;
            if vertex.is_goal && *tried == 1 {
                let label =
                    |(number, tried): &(u32, usize)| self.vertices[number].edges[tried - 1].0;
                let labels = self.path[..self.path.len() - 1].iter().map(label).collect();
                if !self.wants_all {
                    self.path.clear();
                }
                return Ok(Some(labels));
            }
            match vertex.edges.get(*tried - 1) {
                Some(&(_, next)) if self.states_on_path.insert(self.vertices[&next].state) => {
                    self.path.push((next, 0));
                }
                Some(_) => {}
                None => {
                    self.states_on_path.remove(&vertex.state);
                    self.path.pop();
                }
            }
        }
        Ok(None)
    }
}

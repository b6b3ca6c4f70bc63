//! Boards, moves and solvability. A `Board` always holds each of 0..cells exactly once.

/// The largest board, so that cell numbers and distances fit in 32 bits with room to spare.
pub const MOST_CELLS: usize = 1 << 16;

/// Where the hole goes. The order is the order in which moves are tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Move {
    #[default]
    Up,
    Left,
    Down,
    Right,
}

impl Move {
    pub const ALL: [Move; 4] = [Move::Up, Move::Left, Move::Down, Move::Right];

    pub fn name(self) -> &'static str {
        ["up", "left", "down", "right"][self as usize]
    }

    #[inline]
    pub fn opposite(self) -> Move {
        Move::ALL[self as usize ^ 2]
    }

    #[inline]
    pub fn is_vertical(self) -> bool {
        self as usize & 1 == 0
    }
}

/// The size of a board. Cells are numbered row by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BoardShape {
    pub rows: usize,
    pub columns: usize,
}

impl BoardShape {
    pub fn cells(self) -> usize {
        self.rows * self.columns
    }

    /// The row and column of a cell.
    pub fn place(self, cell: usize) -> (usize, usize) {
        (cell / self.columns, cell % self.columns)
    }

    pub fn distance(self, from: usize, to: usize) -> usize {
        let (from, to) = (self.place(from), self.place(to));
        from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }

    pub fn neighbour(self, cell: usize, direction: Move) -> Option<usize> {
        match direction {
            Move::Up => cell.checked_sub(self.columns),
            Move::Left => (!cell.is_multiple_of(self.columns)).then(|| cell - 1),
            Move::Down => Some(cell + self.columns).filter(|&below| below < self.cells()),
            Move::Right => Some(cell + 1).filter(|right| !right.is_multiple_of(self.columns)),
        }
    }

    /// A bit for each direction that stays on the board.
    pub(super) fn exits(self, cell: usize) -> u8 {
        let open =
            Move::ALL.into_iter().filter(|&direction| self.neighbour(cell, direction).is_some());
        open.map(|direction| 1 << direction as u8).sum()
    }

    /// What each direction adds to a cell number, wrapping.
    pub(super) fn offsets(self) -> [usize; 4] {
        [self.columns.wrapping_neg(), usize::MAX, self.columns, 1]
    }

    /// A single row or column, on which tiles cannot pass each other.
    pub fn is_line(self) -> bool {
        self.rows == 1 || self.columns == 1
    }
}

/// Why some numbers are not the tiles of a board.
#[derive(Debug, PartialEq, Eq)]
pub enum BoardError {
    NoHole,
    Repeated { tile: u32, missing: u32 },
    OutOfRange { missing: u32 },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    shape: BoardShape,
    tiles: Vec<u32>,
    hole: usize,
}

impl Board {
    /// `tiles` must have one number for each cell of the shape.
    pub fn new(shape: BoardShape, tiles: Vec<u32>) -> Result<Board, BoardError> {
        debug_assert_eq!(tiles.len(), shape.cells());
        let hole = tiles.iter().position(|&tile| tile == 0).ok_or(BoardError::NoHole)?;
        let mut seen = vec![false; tiles.len()];
        let mut surplus = None;
        for &tile in &tiles {
            if seen.get_mut(tile as usize).is_none_or(|seen| std::mem::replace(seen, true)) {
                surplus = surplus.or(Some(tile));
            }
        }
        let Some(tile) = surplus else { return Ok(Board { shape, tiles, hole }) };
        let missing = seen.iter().take_while(|&&seen| seen).count() as u32;
        Err(if (tile as usize) < tiles.len() {
            BoardError::Repeated { tile, missing }
        } else {
            BoardError::OutOfRange { missing }
        })
    }

    /// 1, 2, 3, ... with the hole last.
    pub fn ordered(shape: BoardShape) -> Board {
        let tiles = (1..shape.cells() as u32).chain([0]).collect();
        Board { shape, tiles, hole: shape.cells() - 1 }
    }

    /// Each board that can reach the ordered one is equally likely. `below(n)` draws from 0..n.
    pub fn random(shape: BoardShape, below: &mut dyn FnMut(usize) -> usize) -> Board {
        let goal = Board::ordered(shape);
        let mut board = goal.clone();
        board.hole = below(shape.cells());
        board.tiles[board.hole..].rotate_right(1);
        if shape.is_line() {
            return board;
        }
        let cells: Vec<usize> = (0..shape.cells()).filter(|&cell| cell != board.hole).collect();
        for last in 1..cells.len() {
            board.tiles.swap(cells[last], cells[below(last + 1)]);
        }
        // This swap pairs each unsolvable board with a solvable one of its own.
        if !TilePosition::new(&board, &goal).is_solvable() {
            board.tiles.swap(cells[0], cells[1]);
        }
        board
    }

    pub fn shape(&self) -> BoardShape {
        self.shape
    }

    pub fn tiles(&self) -> &[u32] {
        &self.tiles
    }

    /// Makes the move, if the edge of the board allows it.
    pub fn slide(&mut self, direction: Move) -> bool {
        let Some(cell) = self.shape.neighbour(self.hole, direction) else { return false };
        self.tiles.swap(self.hole, cell);
        self.hole = cell;
        true
    }

    /// One step of a random walk, which undoes the `previous` step only at a dead end.
    pub fn wander(
        &mut self,
        previous: Option<Move>,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Move> {
        let back = previous.map(Move::opposite);
        let (mut open, mut count) = ([Move::Up; 4], 0);
        for direction in Move::ALL {
            if Some(direction) != back && self.shape.neighbour(self.hole, direction).is_some() {
                open[count] = direction;
                count += 1;
            }
        }
        let chosen = if count == 0 { back? } else { open[below(count)] };
        self.slide(chosen);
        Some(chosen)
    }
}

/// A board seen from its goal.
#[derive(Debug, Clone)]
pub struct TilePosition {
    pub(super) shape: BoardShape,
    /// For each cell, the goal cell of what lies there, be it a tile or the hole.
    pub(super) homes: Vec<u32>,
    pub(super) hole: usize,
}

impl TilePosition {
    /// The two boards must have the same shape.
    pub fn new(board: &Board, goal: &Board) -> TilePosition {
        let mut home_of = vec![0; goal.tiles.len()];
        for (cell, &tile) in (0..).zip(&goal.tiles) {
            home_of[tile as usize] = cell;
        }
        let homes = board.tiles.iter().map(|&tile| home_of[tile as usize]).collect();
        TilePosition { shape: board.shape, homes, hole: board.hole }
    }

    pub(super) fn goal_hole(&self) -> usize {
        self.homes[self.hole] as usize
    }

    /// Each tile's cell and home. The hole is left out.
    pub(super) fn tiles(&self) -> impl Iterator<Item = (usize, usize)> {
        self.homes
            .iter()
            .map(|&home| home as usize)
            .enumerate()
            .filter(|&(cell, _)| cell != self.hole)
    }

    /// Whether every solution has an odd number of moves.
    pub(super) fn needs_odd_length(&self) -> bool {
        self.shape.distance(self.hole, self.goal_hole()) % 2 == 1
    }

    pub fn is_solvable(&self) -> bool {
        if self.shape.is_line() {
            return self.tiles().map(|(_, home)| home).is_sorted();
        }
        // Each move is one swap, and changes the hole's distance from its home by one.
        let mut homes = self.homes.clone();
        let mut odd_swaps = false;
        for cell in 0..homes.len() {
            while homes[cell] as usize != cell {
                let home = homes[cell] as usize;
                homes.swap(cell, home);
                odd_swaps = !odd_swaps;
            }
        }
        odd_swaps == self.needs_odd_length()
    }
}

//! The fewest moves of a group's tiles that bring them home, while the other tiles move for free.
//!
//! All that matters of the blank is then the region that the group's tiles shut it in. A state is a
//! *zone*, which is the cells that the tiles fill and the blank's region, and an *order*, which is
//! the tiles as those cells are read. A move changes the zone in the same way for all orders, and
//! sideways it keeps the order. So the search from the goal works on a bit set of orders at a time.

use memmap2::MmapMut;
use tremaux::Bits;
use wide::bytemuck::cast;
use wide::{i8x16, u16x8, u64x2};

use super::layout::Shape;

/// The most tiles of a group.
const MOST: usize = 7;

/// The states of any group of some number of tiles.
#[derive(Clone)]
pub(super) struct States {
    shape: Shape,
    tiles: usize,
    /// What the digits of the even and of the odd tiles count for in the number of an order.
    weights: [u16x8; 2],
    /// For each order, the place of each tile in it.
    orders: Vec<[u8; 8]>,
    zones: Vec<Zone>,
    /// For each set of cells, its number among those that the tiles can fill.
    set_numbers: Vec<u16>,
    /// By that number, then by the blank's cell.
    zone_numbers: Vec<[u16; 16]>,
}

#[derive(Clone, Copy)]
struct Zone {
    filled: u32,
    blank: u32,
}

/// The cells next to any of `cells`, and some below the board.
fn neighbours(shape: Shape) -> impl Fn(u32) -> u32 + Copy {
    let width = shape.columns;
    let inner: u32 = (0..shape.cells()).filter(|cell| cell % width > 0).map(|cell| 1 << cell).sum();
    move |cells| cells << 1 & inner | (cells & inner) >> 1 | cells << width | cells >> width
}

/// Memory that is read at random, which is a third quicker on large pages.
fn zeroed(len: usize) -> MmapMut {
    let memory = MmapMut::map_anon(len).expect("there is memory for the tables");
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    memory
}

/// All orders by number. Each tile in turn is put in every place among those before it.
fn orders(tiles: usize) -> Vec<[u8; 8]> {
    (0..tiles).fold(vec![[0; 8]], |orders, tile| {
        let put = move |mut places: [u8; 8], place| {
            places[..tile].iter_mut().for_each(|other| *other += u8::from(*other >= place));
            places[tile] = place;
            places
        };
        orders
            .iter()
            .flat_map(|&places| (0..=tile as u8).rev().map(move |place| put(places, place)))
            .collect()
    })
}

impl States {
    pub fn new(shape: Shape, tiles: usize) -> Self {
        let (all, neighbours) = ((1 << shape.cells()) - 1, neighbours(shape));
        let (mut zones, mut set_numbers, mut zone_numbers) =
            (Vec::new(), vec![0; 1 << 16], Vec::new());
        for filled in (0..=all).filter(|cells: &u32| cells.count_ones() as usize == tiles) {
            let (mut numbers, mut free) = ([0; 16], all ^ filled);
            while free != 0 {
                let mut blank = free & free.wrapping_neg();
                while neighbours(blank) & free & !blank != 0 {
                    blank |= neighbours(blank) & free;
                }
                Bits(blank.into()).for_each(|cell| numbers[cell as usize] = zones.len() as u16);
                zones.push(Zone { filled, blank });
                free ^= blank;
            }
            set_numbers[filled as usize] = zone_numbers.len() as u16;
            zone_numbers.push(numbers);
        }
        let weight =
            |tile| if tile < tiles { (tile + 2..=tiles).product::<usize>() as u16 } else { 0 };
        let weights = [0, 1]
            .map(|odd| u16x8::from_array(std::array::from_fn(|lane| weight(2 * (lane % 4) + odd))));
        Self { shape, tiles, weights, orders: orders(tiles), zones, set_numbers, zone_numbers }
    }

    #[inline(always)]
    fn zone(&self, filled: u16, blank: usize) -> usize {
        self.zone_numbers[usize::from(self.set_numbers[usize::from(filled)])][blank % 16].into()
    }

    /// The bytes of one order in a table of [`Detours`].
    #[inline(always)]
    fn row_len(&self) -> usize {
        self.zones.len().div_ceil(2)
    }

    /// The numbers of two orders, as Lehmer codes, from each tile's cell or place in a byte.
    #[inline(always)]
    pub fn order_numbers(&self, cells: u64x2) -> [usize; 2] {
        // For each tile, how many of those before it lie after it.
        let is_passed =
            |by: u32| cast::<_, i8x16>(cells << (8 * by)).simd_gt(cast::<_, i8x16>(cells));
        let digits: u16x8 =
            cast((1..MOST as u32).fold(i8x16::ZERO, |digits, by| digits - is_passed(by)));
        let terms =
            (digits & u16x8::splat(0xff)) * self.weights[0] + (digits >> 8u32) * self.weights[1];
        cast::<_, [u64; 2]>(terms)
            .map(|terms| (terms.wrapping_mul(0x0001_0001_0001_0001) >> 48) as usize)
    }

    fn order_number(&self, cells: [u8; 8]) -> usize {
        self.order_numbers(u64x2::splat(u64::from_le_bytes(cells)))[0]
    }

    /// Reads a table of [`Detours`].
    #[inline(always)]
    pub fn read(&self, detours: &[u8], filled: u16, blank: usize, order: usize) -> u8 {
        let zone = self.zone(filled, blank);
        detours[order * self.row_len() + zone / 2] >> (4 * (zone % 2)) & 15
    }

    /// What becomes of each order when the tile in one place goes to another.
    fn reordered(&self, from: u8, to: u8) -> Vec<u16> {
        let moved = |place: u8| {
            let closed_up = place - u8::from(place > from);
            if place == from { to } else { closed_up + u8::from(closed_up >= to) }
        };
        self.orders.iter().map(|places| self.order_number(places.map(moved)) as u16).collect()
    }
}

/// A breadth-first search from the goal of one group, a depth at a time.
pub(super) struct Distances {
    /// By zone, then by order: 1 more than the moves needed, or 0 for a state that is not reached.
    moves: MmapMut,
    depth: u8,
    /// A bit for each state: those seen, those reached at this depth, and those at the next.
    seen: Vec<u64>,
    level: Vec<u64>,
    next: Vec<u64>,
    /// By the place that a tile leaves and the one that it takes: what becomes of each order.
    reordered: Vec<Vec<Vec<u16>>>,
}

impl Distances {
    /// `group` is the homes of the tiles.
    pub fn new(states: &States, blank_home: usize, group: &[usize]) -> Self {
        let filled = group.iter().map(|home| 1 << home).sum();
        let order =
            states.order_number(std::array::from_fn(|tile| *group.get(tile).unwrap_or(&0) as u8));
        let words = states.orders.len().div_ceil(64);
        let [seen, mut level, next] = [(); 3].map(|()| vec![0u64; states.zones.len() * words]);
        level[states.zone(filled, blank_home) * words + order / 64] = 1 << (order % 64);
        let places = || 0..states.tiles as u8;
        let reordered =
            places().map(|from| places().map(|to| states.reordered(from, to)).collect()).collect();
        let moves = zeroed(states.zones.len() * states.orders.len());
        Self { moves, depth: 0, seen, level, next, reordered }
    }

    /// Goes one move deeper, and says whether that reached any new state.
    pub fn deepen(&mut self, states: &States) -> bool {
        self.depth += 1;
        let (depth, neighbours) = (self.depth, neighbours(states.shape));
        let place_of = |cell: u32, filled: u32| (filled & ((1 << cell) - 1)).count_ones() as usize;
        let words = states.orders.len().div_ceil(64);
        let bits_of = |zone: usize| zone * words..(zone + 1) * words;
        let (mut new_bits, mut new_orders) = (vec![0; words], Vec::new());
        let mut has_grown = false;
        for (zone, &Zone { filled, blank }) in states.zones.iter().enumerate() {
            let reached = self.level[bits_of(zone)].iter_mut().zip(&mut self.seen[bits_of(zone)]);
            for ((level, seen), new) in reached.zip(&mut new_bits) {
                *new = std::mem::take(level) & !*seen;
                *seen |= *new;
            }
            new_orders.clear();
            for (word, &bits) in (0..).zip(&new_bits) {
                new_orders.extend(Bits(bits).map(|bit| 64 * word + bit as u16));
            }
            if new_orders.is_empty() {
                continue;
            }
            has_grown = true;
            let moves = &mut self.moves[zone * states.orders.len()..];
            new_orders.iter().for_each(|&order| moves[usize::from(order)] = depth);

            for from in Bits(filled.into()) {
                for to in Bits((neighbours(1 << from) & blank).into()) {
                    let after = filled ^ 1 << from ^ 1 << to;
                    let next = &mut self.next[bits_of(states.zone(after as u16, from as usize))];
                    let (from, to) = (place_of(from, filled), place_of(to, after));
                    if from == to {
                        next.iter_mut().zip(&new_bits).for_each(|(next, new)| *next |= new);
                        continue;
                    }
                    let reordered = &self.reordered[from][to];
                    for &order in &new_orders {
                        let order = usize::from(reordered[usize::from(order)]);
                        next[order / 64] |= 1 << (order % 64);
                    }
                }
            }
        }
        std::mem::swap(&mut self.level, &mut self.next);
        has_grown
    }

    /// By the cells of the tiles, four bits each: the moves needed wherever the blank is. That is
    /// weaker than [`Detours`] and takes more memory for each tile, but is quicker to read.
    pub fn by_placement(&self, states: &States) -> Vec<u8> {
        let mut table = vec![u8::MAX; 1 << (4 * states.tiles)];
        for (zone, moves) in states.zones.iter().zip(self.moves.chunks(states.orders.len())) {
            let cells: Vec<_> = Bits(zone.filled.into()).collect();
            for (places, &moves) in states.orders.iter().zip(moves) {
                let cells = places[..states.tiles].iter().map(|&place| cells[usize::from(place)]);
                let least = &mut table
                    [cells.rev().fold(0, |placement, cell| placement << 4 | cell) as usize];
                *least = moves.wrapping_sub(1).min(*least);
            }
        }
        table
    }
}

/// Four bits for each state of a group: half of the moves that it needs beyond the Manhattan distance
/// of its tiles. Most moves keep the order, so each order's zones lie together.
pub(super) struct Detours {
    moves: MmapMut,
    pub table: MmapMut,
    zones_done: usize,
}

impl Detours {
    /// A table that is yet to be filled from a finished search.
    pub fn new(states: &States, distances: Distances) -> Self {
        let table = zeroed(states.orders.len() * states.row_len());
        Self { moves: distances.moves, table, zones_done: 0 }
    }

    /// Fills in the next block of zones, and says whether there was one.
    pub fn fill_block(&mut self, states: &States, group: &[usize]) -> bool {
        const BLOCK: usize = 128;
        let (first, orders) = (self.zones_done, states.orders.len());
        let Some(zones) = states.zones[first..].chunks(BLOCK).next() else { return false };
        self.zones_done += zones.len();
        // By tile, then by place, then by zone.
        let mut distances = [[[0; BLOCK]; MOST]; MOST];
        for (number, zone) in zones.iter().enumerate() {
            for (place, cell) in Bits(zone.filled.into()).enumerate() {
                for (tile, &home) in group.iter().enumerate() {
                    distances[tile][place][number] =
                        states.shape.distance(cell as usize, home) as u8;
                }
            }
        }
        for (order, places) in states.orders.iter().enumerate() {
            let mut excess = [0u8; BLOCK];
            let column = self.moves[first * orders + order..].iter().step_by(orders);
            excess.iter_mut().zip(column).for_each(|(excess, &moves)| *excess = moves);
            for (distances, &place) in distances.iter().zip(places) {
                let distances = &distances[usize::from(place)];
                excess
                    .iter_mut()
                    .zip(distances)
                    .for_each(|(excess, &distance)| *excess = excess.saturating_sub(distance));
            }
            let row = &mut self.table[order * states.row_len()..][..states.row_len()];
            for (byte, pair) in row[first / 2..].iter_mut().zip(excess.as_chunks::<2>().0) {
                let [low, high] = pair.map(|excess| (excess / 2).min(15));
                *byte = low | high << 4;
            }
        }
        true
    }
}

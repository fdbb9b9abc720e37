//! Each measure against a version that walks the board square by square.

use std::collections::VecDeque;
use std::vec::Vec;
use std::{format, vec};

use super::*;
use crate::game::Game;
use crate::game::stones::{AtaxxRules, OthelloRules, Rules, Stones, View, Virus, VirusRules};
use crate::primitives::{File, Random, Rank, Seed, Side, Square};
use crate::species::stones::{Measure, Tally};

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Own,
    Enemy,
    Empty,
    Blocked,
    Outside,
}
use Cell::{Blocked, Empty, Enemy, Outside, Own};

type Point = (i32, i32);

const STEPS: [Point; 8] = [(1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1), (-1, 1)];
const UNREACHED: usize = 1000;

fn around((x, y): Point) -> impl Iterator<Item = Point> {
    STEPS.into_iter().map(move |(dx, dy)| (x + dx, y + dy))
}

fn index((x, y): Point) -> usize {
    (8 * y + x) as usize
}

/// One side's board, with no square sets.
struct Grid {
    game: &'static str,
    size: i32,
    cells: [Cell; 64],
}

impl Grid {
    fn of<R: Rules>(position: &Stones<R>, side: Side) -> Self {
        let cell = |index| match position.occupant(Square::from_index(index)).map(|it| it.side) {
            None => Empty,
            Some(None) => Blocked,
            Some(Some(owner)) if owner == side => Own,
            Some(Some(_)) => Enemy,
        };
        Self { game: R::NAME, size: R::SIZE as i32, cells: core::array::from_fn(cell) }
    }

    fn at(&self, point @ (x, y): Point) -> Cell {
        if x.min(y) < 0 || x.max(y) >= self.size { Outside } else { self.cells[index(point)] }
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        (0..self.size.pow(2)).map(|number| (number % self.size, number / self.size))
    }

    fn all(&self, cell: Cell) -> impl Iterator<Item = Point> {
        self.points().filter(move |&point| self.at(point) == cell)
    }

    fn count(&self, cell: Cell, test: impl Fn(Point) -> bool) -> usize {
        self.all(cell).filter(|&point| test(point)).count()
    }

    fn touching(&self, point: Point, cell: Cell) -> usize {
        around(point).filter(|&next| self.at(next) == cell).count()
    }

    /// The steps through empty squares from the stones of `side` to each square.
    fn distances(&self, side: Cell) -> [usize; 64] {
        let mut distances = [UNREACHED; 64];
        let mut queue: VecDeque<_> = self.all(side).map(|point| (point, 0)).collect();
        while let Some((point, steps)) = queue.pop_front() {
            if distances[index(point)] == UNREACHED {
                distances[index(point)] = steps;
                let onward = around(point).filter(|&next| self.at(next) == Empty);
                queue.extend(onward.map(|next| (next, steps + 1)));
            }
        }
        distances
    }

    fn can_take(&self, side: Cell, point @ (x, y): Point) -> bool {
        let other = if side == Own { Enemy } else { Own };
        let closes = |(dx, dy): Point| {
            let along = |steps: i32| self.at((x + steps * dx, y + steps * dy));
            let end = (1..).find(|&steps| along(steps) != other).unwrap();
            end > 1 && along(end) == side
        };
        let is_way = |way: Point| self.game == "ataxx" || self.at(way) == Empty;
        self.at(point) == Empty
            && if self.game == "othello" {
                STEPS.into_iter().any(closes)
            } else {
                self.touching(point, side) > 0
                    || around(point).any(|way| is_way(way) && self.touching(way, side) > 0)
            }
    }

    fn is_grow(&self, point: Point) -> bool {
        self.touching(point, Own) > 0
    }

    fn is_jump(&self, point: Point) -> bool {
        self.can_take(Own, point) && !self.is_grow(point)
    }

    fn safe_squares(&self) -> usize {
        let theirs = self.distances(Enemy);
        let is_closed = |point| self.at(point) == Empty && theirs[index(point)] == UNREACHED;
        let is_member =
            |point| is_closed(point) || self.at(point) == Own && around(point).any(is_closed);
        self.count(Empty, |point| {
            let (mut group, mut visited) = (vec![point], 0);
            while is_closed(point) && visited < group.len() {
                for next in around(group[visited]) {
                    if self.at(next) == Empty && !is_closed(next) {
                        return false;
                    } else if is_member(next) && !group.contains(&next) {
                        group.push(next);
                    }
                }
                visited += 1;
            }
            is_closed(point)
        })
    }

    fn anchored(&self) -> usize {
        let mut fixed = Vec::new();
        let holds = |fixed: &Vec<Point>, point| self.at(point) == Outside || fixed.contains(&point);
        while let Some(point) = self.all(Own).find(|&(x, y)| {
            let is_held = |&(dx, dy): &Point| {
                holds(&fixed, (x + dx, y + dy)) || holds(&fixed, (x - dx, y - dy))
            };
            !fixed.contains(&(x, y)) && STEPS[..4].iter().all(is_held)
        }) {
            fixed.push(point);
        }
        fixed.len()
    }

    fn feature(&self, name: &str) -> usize {
        let captures = |point| self.touching(point, Enemy);
        let largest = |test: fn(&Self, Point) -> bool| {
            self.all(Empty).filter(|&point| test(self, point)).map(captures).max()
        };
        let territory = |lead: usize| {
            let (ours, theirs) = (self.distances(Own), self.distances(Enemy));
            self.count(Empty, |point| ours[index(point)] + lead < theirs[index(point)])
        };
        let boundary = || self.all(Own).map(|point| self.touching(point, Empty)).sum::<usize>();
        let is_corner = |point| self.touching(point, Outside) == 5;
        let is_exposed =
            |point| around(point).any(|next| self.at(next) == Empty && is_corner(next));
        let is_target = |point| self.can_take(Own, point);
        match name {
            "Stones" => self.all(Own).count(),
            "Tempo" => 1,
            "Targets" => self.count(Empty, is_target),
            "Reserves" => self.count(Empty, |at| is_target(at) && !self.can_take(Enemy, at)),
            "Stuck" => usize::from(self.count(Empty, is_target) == 0),
            "Frontier Stones" => self.count(Own, |at| self.touching(at, Empty) > 0),
            "Openings" => self.count(Empty, |at| captures(at) > 0),
            "Grows" => self.count(Empty, |at| self.is_grow(at)),
            "Jumps" => self.count(Empty, |at| self.is_jump(at)),
            "Capturing Grows" => self.count(Empty, |at| self.is_grow(at) && captures(at) > 0),
            "Capturing Jumps" => self.count(Empty, |at| self.is_jump(at) && captures(at) > 0),
            "Largest Grow" => largest(Self::is_grow).unwrap_or(0),
            "Largest Jump" => largest(Self::is_jump).unwrap_or(0),
            "Largest Gain" => {
                let gain = |at| 2 * captures(at) + usize::from(self.is_grow(at));
                self.all(Empty).filter(|&at| is_target(at)).map(gain).max().unwrap_or(0)
            }
            "Vulnerable Stones" => self.count(Enemy, |at| around(at).any(is_target)),
            "Sheltered Stones" => self.count(Own, |at| self.touching(at, Empty) == 0),
            "Safe Squares" => self.safe_squares(),
            "Territory" => territory(1),
            "Holed Blocks" => {
                let is_holed = |&(x, y): &Point| {
                    let block =
                        [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|at| self.at(at));
                    block.iter().filter(|&&cell| cell == Own).count() == 3 && block.contains(&Empty)
                };
                self.points().filter(is_holed).count()
            }
            "Boundary" => boundary(),
            "Boundary Ratio" => (4 * boundary()).checked_div(self.all(Own).count()).unwrap_or(0),
            "Corner Moves" => self.count(Empty, |at| is_target(at) && is_corner(at)),
            "Beside Empty Corner" => {
                self.count(Own, |at| is_exposed(at) && self.touching(at, Outside) > 0)
            }
            "Diagonal To Empty Corner" => {
                self.count(Own, |at| is_exposed(at) && self.touching(at, Outside) == 0)
            }
            "Anchored Stones" => self.anchored(),
            "Odd" => self.all(Empty).count() % 2,
            "Last Words" => self.count(Empty, |at| is_target(at) && self.touching(at, Empty) == 0),
            _ => {
                let square = Square::parse(name.strip_prefix("Square ").unwrap()).unwrap();
                let (x, y) = (square.file().index() as i32, square.rank().index() as i32);
                let mirrors = |line: i32, wanted| line == wanted || line == self.size - 1 - wanted;
                self.count(Own, |(a, b)| {
                    mirrors(a, x) && mirrors(b, y) || mirrors(a, y) && mirrors(b, x)
                })
            }
        }
    }
}

impl Tally for Vec<usize> {
    fn count(&mut self, count: usize) {
        self.push(count);
    }
}

fn counts<M: Measure, R: Rules>(view: View<R>) -> Vec<usize> {
    let mut counts = Vec::new();
    M::tally(view, &mut counts);
    counts
}

/// A board of any fullness and any balance, so that rare shapes such as walls turn up.
fn scattered<R: Rules>(random: &mut Random) -> Stones<R> {
    let (filled, black) = (random.below(100), random.below(100));
    let mut cell = |_| match random.below(100) {
        ..4 if R::BLOCKS => '-',
        roll if roll > filled => '1',
        _ if random.below(100) < black => 'x',
        _ => 'o',
    };
    let rank = |_: Rank| File::all().take(R::SIZE).map(&mut cell).collect::<std::string::String>();
    let ranks: Vec<_> = Rank::all().take(R::SIZE).map(rank).collect();
    format!("{} x", ranks.join("/")).parse().unwrap()
}

fn agree<M: Measure, R: Rules>() {
    let genes = M::GENES;
    let features = genes.as_slice().iter().flat_map(|gene| gene.parameters);
    let names: Vec<_> = features.map(|feature| feature.name).collect();
    let (mut random, mut seen) = (Random::new(Seed(6)), vec![0; names.len()]);
    for _ in 0..1000 {
        let position = scattered::<R>(&mut random);
        for side in Side::BOTH {
            let (grid, counts) = (Grid::of(&position, side), counts::<M, R>(position.view(side)));
            assert_eq!(counts.len(), names.len());
            for ((name, count), seen) in names.iter().zip(counts).zip(&mut seen) {
                assert_eq!(count, grid.feature(name), "{name} of {side:?} in {position}");
                *seen += usize::from(count > 0);
            }
        }
    }
    assert!(seen.iter().all(|&times| times >= 20), "too few examples: {names:?} {seen:?}");
}

#[test]
fn the_measures_of_virus_are_as_defined() {
    agree::<crate::species::stones::VirusMeasures, VirusRules>();
}

#[test]
fn the_measures_of_ataxx_are_as_defined() {
    agree::<crate::species::stones::AtaxxMeasures, AtaxxRules>();
}

#[test]
fn the_measures_of_othello_are_as_defined() {
    agree::<crate::species::stones::OthelloMeasures, OthelloRules>();
}

#[test]
fn a_wall_is_safe_only_where_it_cannot_be_taken() {
    for (board, safe) in [("2xx3o/xxxx4/xxxx4/8/8/8/8/8", 2), ("2x4o/xxx5/8/8/8/8/8/8", 0)] {
        let position: Virus = format!("{board} x").parse().unwrap();
        assert_eq!(counts::<SafeSquares, _>(position.view(Side::First)), [safe], "{board}");
    }
}

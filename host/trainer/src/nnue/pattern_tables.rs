//! A game's patterns, expanded into a network's tables and the factors of their rows.

use std::collections::HashMap;

use broodmate_core::game::{Pattern, Symmetry};
use broodmate_core::nnue::{Lanes, PatternSizes};
use broodmate_core::{Square, SquareSet};

const MAX_PLACES: usize = PatternSizes::MAX_PLACES;
/// A larger window has too many fillings to be worth a factor.
const MAX_WINDOW: usize = 6;

/// The tables of a game's pattern inputs. The default has none.
#[derive(Default)]
pub struct PatternTables {
    /// Each place's first filling, and its squares from the lowest digit up.
    places: Vec<(u16, Vec<Square>)>,
    row_of_filling: Vec<u16>,
    /// For each row, the factors that it shares.
    pub(super) factors_of_row: Vec<Vec<usize>>,
    pub(super) factors: usize,
}

/// For each digit of a filling, the digit that a symmetry takes it to.
type Permutation = Vec<usize>;

impl PatternTables {
    /// The tables of `patterns` on a board of `size`. `None` if they leave the board, or have more
    /// than 96 places or 65,535 fillings.
    pub fn new(patterns: &[Pattern], symmetries: &[Symmetry], size: usize) -> Option<Self> {
        let mut tables = Self::default();
        for pattern in patterns {
            let squares = Vec::from_iter(pattern.places().next()?);
            let end = tables.row_of_filling.len() + 3_usize.pow(squares.len() as u32);
            let is_outside = |at: Square| at.file().index().max(at.rank().index()) >= size;
            if end > u16::MAX.into() || pattern.places().flatten().any(is_outside) {
                return None;
            }
            let permutations = tables.add_places(*pattern, symmetries, size);
            tables.add_rows(&squares, &permutations);
        }
        (tables.places.len() <= MAX_PLACES).then_some(tables)
    }

    /// Adds each distinct image of the pattern. Returns the ways in which two images coincide.
    fn add_places(
        &mut self,
        pattern: Pattern,
        symmetries: &[Symmetry],
        size: usize,
    ) -> Vec<Permutation> {
        let (first_place, first_filling) = (self.places.len(), self.row_of_filling.len() as u16);
        let mut permutations = Vec::new();
        for symmetry in [Symmetry::IDENTITY].iter().chain(symmetries) {
            for place in pattern.places() {
                let image = Vec::from_iter(place.into_iter().map(|at| symmetry.apply(at, size)));
                let onto = |(_, known): &(u16, Vec<Square>)| -> Option<Permutation> {
                    image.iter().map(|at| known.iter().position(|own| own == at)).collect()
                };
                let permutation = self.places[first_place..].iter().find_map(onto);
                permutations.push(permutation.unwrap_or_else(|| {
                    self.places.push((first_filling, image));
                    (0..place.len()).collect()
                }));
            }
        }
        permutations.sort();
        permutations.dedup();
        permutations
    }

    /// Adds a row for each filling, up to symmetry. Its factors are the fillings of its windows:
    /// each square with its neighbours.
    fn add_rows(&mut self, squares: &[Square], permutations: &[Permutation]) {
        let whole = Vec::from_iter(0..squares.len());
        let window = |&centre: &Square| {
            let near = SquareSet::of(centre).spread();
            Vec::from_iter(whole.iter().copied().filter(|&digit| near.contains(squares[digit])))
        };
        let is_small = |own: &Vec<usize>| own.len() < whole.len() && own.len() <= MAX_WINDOW;
        let windows = Vec::from_iter(squares.iter().map(window).filter(is_small));
        let (mut rows, mut factors) = (HashMap::new(), HashMap::new());
        for filling in 0..3_u32.pow(squares.len() as u32) {
            // The same for symmetric fillings: two bits a digit, which are 0 outside the window.
            let key = |window: &Vec<usize>| {
                let bits = |digit: usize| 1 + filling / 3_u32.pow(digit as u32) % 3;
                let permuted = |to: &Permutation| -> u32 {
                    window.iter().map(|&digit| bits(digit) << (2 * to[digit])).sum()
                };
                permutations.iter().map(permuted).min()
            };
            let row = *rows.entry(key(&whole)).or_insert_with(|| {
                let factor = |window| {
                    let next = self.factors + factors.len();
                    *factors.entry(key(window)).or_insert(next)
                };
                self.factors_of_row.push(windows.iter().map(factor).collect());
                self.factors_of_row.len() as u16 - 1
            });
            self.row_of_filling.push(row);
        }
        self.factors += factors.len();
    }

    /// Their sizes.
    pub fn sizes(&self) -> PatternSizes {
        PatternSizes {
            places: self.places.len() as u16,
            fillings: self.row_of_filling.len() as u16,
            rows: self.factors_of_row.len() as u16,
        }
    }

    /// The tables as they end a network's block.
    pub fn lanes(&self) -> Vec<Lanes> {
        if self.places.is_empty() {
            return Vec::new();
        }
        let mut numbers = vec![0; PatternSizes::DIGITS];
        for (place, (first_filling, squares)) in self.places.iter().enumerate() {
            numbers[PatternSizes::index(place, None)] = *first_filling;
            for (digit, square) in (0..).zip(squares) {
                numbers[PatternSizes::index(place, Some(*square))] = 3_u16.pow(digit);
            }
        }
        numbers.extend(&self.row_of_filling);
        numbers.resize(numbers.len().next_multiple_of(32), 0);
        bytemuck::cast_slice(&numbers).to_vec()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use broodmate_core::game::stones::{Ataxx, Othello, Virus};
    use broodmate_core::game::{Game, InputFeatures};
    use broodmate_core::nnue::{Accumulator, Network, Shape};
    use broodmate_core::{Random, Seed, Side};

    use super::*;
    use crate::FloatNetwork;

    fn sizes(pattern: Pattern, symmetries: &[Symmetry]) -> Option<[u16; 3]> {
        let PatternSizes { places, fillings, rows } =
            PatternTables::new(&[pattern], symmetries, 8)?.sizes();
        Some([places, fillings, rows])
    }

    /// The rows are the colourings up to symmetry, which Burnside's lemma counts.
    #[test]
    fn symmetric_fillings_share_a_row() {
        let (edge, block) = (Pattern::rectangle("a1 h1"), Pattern::rectangle("a1 c3"));
        assert_eq!(sizes(edge, &Symmetry::ALL), Some([4, 6561, (6561 + 81) / 2]));
        assert_eq!(sizes(block, &Symmetry::ALL), Some([4, 19683, (19683 + 729) / 2]));
        assert_eq!(sizes(block.sliding_to("h8"), &Symmetry::ALL), Some([36, 19683, 2862]));
        assert_eq!(sizes(block, &[Symmetry::MIRROR]), Some([2, 19683, 19683]));
        assert_eq!(sizes(Pattern::of("a1 b1").sliding_to("h8"), &Symmetry::ALL), None);
    }

    fn scores_images_alike<G: Game>() {
        let tables = Arc::new(PatternTables::new(G::PATTERNS, G::SYMMETRIES, G::SIZE).unwrap());
        let shape = Shape::new(G::PIECE_TYPES, 64).unwrap().with_patterns(tables.sizes());
        let random = &mut Random::new(Seed(1));
        let mut floats = FloatNetwork::new(shape, &tables, random);
        floats.average.iter_mut().for_each(|lanes| lanes.fill_with(|| random.laplace(15.0)));
        let block = floats.quantised_average(0);
        let network = Network::new(&block).unwrap();

        let (mut position, mut accumulator) = (G::start(), Accumulator::new(network));
        let mut scores = Vec::new();
        while let Some(&mv) = random.pick(&position.legal_moves()) {
            position = position.play(mv);
            let own = position.input_features();
            scores.push(accumulator.score(&own));
            for symmetry in Symmetry::ALL {
                let image = |squares: SquareSet| {
                    let images = squares.into_iter().map(|at| symmetry.apply(at, G::SIZE));
                    images.fold(SquareSet::EMPTY, |all, at| all | at)
                };
                // The colours are swapped too.
                let first = image(own.occupied() - own.second_side());
                let types = [image(own.occupied()), SquareSet::EMPTY, SquareSet::EMPTY];
                let mover: Side = !own.mover();
                let other = InputFeatures::new(mover, first, types).with_bucket(own.bucket());
                assert_eq!(Some(&network.score(&other)), scores.last(), "{position}");
            }
        }
        scores.dedup();
        assert!(scores.len() > 20, "{scores:?}");
    }

    #[test]
    fn an_updated_network_scores_a_position_as_a_fresh_one_scores_its_images() {
        scores_images_alike::<Virus>();
        scores_images_alike::<Ataxx>();
        scores_images_alike::<Othello>();
    }
}

//! The genes of `hybrid`, and the slot of each weight.

use crate::genome::{Axis, Blueprint, Gene, Parameter};
use crate::search::Tuning;
use crate::species::Slot;

/// The last axis of every weight.
const STAGES: Axis = Axis::Names(&["Middlegame", "Endgame"]);
const PIECES: Axis = Axis::Names(&["Pawn", "Knight", "Bishop", "Rook", "Queen"]);
const MINORS_AND_MAJORS: Axis = Axis::Names(&["Knight", "Bishop", "Rook", "Queen"]);
const TURNS: Axis = Axis::Names(&["Moving", "Waiting"]);
const KING_FILES: Axis = Axis::Names(&["Inner", "Own", "Outer"]);

/// A tapered weight, or a table of them. It starts at zero.
macro_rules! weight {
    ($name:literal, step $step:literal $(, $axis:expr)*) => {
        Parameter::real($name, 0.0, $step as f32).within(-2500.0, 2500.0).over(&[$($axis,)* STAGES])
    };
}

/// A piece-square table, with rank, file and centre terms as a smooth basis. Squares are from the
/// owner's side, mirrored so that its king is on files e to h.
const TABLE: &[Parameter] = &[
    weight!("Square", step 1.5, Axis::Squares),
    weight!("Rank", step 4, Axis::Ranks),
    weight!("File", step 4, Axis::Files),
    weight!("Centre", step 4),
];

/// The pieces' table genes, in the order of [`Piece::ALL`](crate::game::chess::Piece::ALL).
const TABLE_GENES: [Gene; 6] = [
    Gene::new("Pawn Table Gene", TABLE),
    Gene::new("Knight Table Gene", TABLE),
    Gene::new("Bishop Table Gene", TABLE),
    Gene::new("Rook Table Gene", TABLE),
    Gene::new("Queen Table Gene", TABLE),
    Gene::new("King Table Gene", TABLE),
];

/// The size of the mobility table of a knight, a bishop, a rook and a queen.
pub const MOVE_COUNTS: [usize; 4] = [9, 14, 15, 28];

const MATERIAL_GENE: Gene = Gene::new("Material Gene", &[weight!("Value", step 30, PIECES)]);

const MOBILITY_GENE: Gene = Gene::new(
    "Mobility Gene",
    &[
        weight!("Knight Moves", step 1.5, Axis::Count(MOVE_COUNTS[0])),
        weight!("Bishop Moves", step 1.5, Axis::Count(MOVE_COUNTS[1])),
        weight!("Rook Moves", step 1.5, Axis::Count(MOVE_COUNTS[2])),
        weight!("Queen Moves", step 1.5, Axis::Count(MOVE_COUNTS[3])),
        weight!("Slope", step 4, MINORS_AND_MAJORS),
        weight!("Curve", step 4, MINORS_AND_MAJORS),
    ],
);

const PAWN_GENE: Gene = Gene::new(
    "Pawn Structure Gene",
    &[
        weight!("Isolated", step 3),
        weight!("Doubled", step 3),
        weight!("Backward", step 3),
        weight!("Weak And Exposed", step 3),
        weight!("Defended", step 3, Axis::Ranks),
        weight!("Abreast", step 3, Axis::Ranks),
    ],
);

const PASSER_GENE: Gene = Gene::new(
    "Passed Pawn Gene",
    &[
        weight!("Passed", step 6, Axis::Ranks),
        weight!("Own King Distance", step 2, Axis::Ranks),
        weight!("Enemy King Distance", step 2, Axis::Ranks),
        weight!("Blocked", step 4, Axis::Ranks),
        weight!("Safe Step", step 4, Axis::Ranks),
        weight!("Clear Path", step 4, Axis::Ranks),
        weight!("Unstoppable", step 15),
    ],
);

const SHELTER_GENE: Gene = Gene::new(
    "King Shelter Gene",
    &[
        // The rank of the nearest pawn on each file by the king; rank 1 stands for none.
        weight!("Shield", step 3, KING_FILES, Axis::Ranks),
        weight!("Storm", step 3, KING_FILES, Axis::Ranks),
    ],
);

const ATTACK_GENE: Gene = Gene::new(
    "King Attack Gene",
    &[
        weight!("Ring Squares", step 2, MINORS_AND_MAJORS),
        weight!("Attackers", step 5, Axis::Names(&["Queenless", "Queen"]), Axis::Count(5)),
        weight!("Weak Squares", step 3),
        weight!("Safe Check", step 6, MINORS_AND_MAJORS, TURNS),
    ],
);

const PLACEMENT_GENE: Gene = Gene::new(
    "Piece Placement Gene",
    &[
        weight!("Bishop Pair", step 6),
        weight!("Pawns On Bishop Colour", step 1.5),
        weight!("Knight Outpost", step 4),
        weight!("Minor Behind Pawn", step 3),
        weight!("Rook On Open File", step 4),
        weight!("Rook On Half Open File", step 4),
    ],
);

const THREAT_GENE: Gene = Gene::new(
    "Threat Gene",
    &[
        weight!("Tempo", step 3),
        weight!("By Pawn", step 6, TURNS),
        weight!("By Pawn Push", step 4, TURNS),
        weight!("Minor On Minor", step 4, TURNS),
        weight!("By Lesser Piece", step 6, TURNS),
        weight!("Hanging Piece", step 4, TURNS),
        weight!("Hanging Pawn", step 3, TURNS),
    ],
);

const ENDING_GENE: Gene = Gene::new(
    "Ending Gene",
    &[
        weight!("No Pawns", step 6),
        weight!("Lone Minor", step 20),
        weight!("Pawnless King Centre", step 4),
        weight!("Pawnless King Distance", step 3),
        weight!("Opposite Bishops Pawn", step 4),
    ],
);

pub const BLUEPRINT: &Blueprint = &Blueprint::new(
    "hybrid",
    &[
        Tuning::SEARCH_GENE,
        Tuning::TIME_GENE,
        MATERIAL_GENE,
        TABLE_GENES[0],
        TABLE_GENES[1],
        TABLE_GENES[2],
        TABLE_GENES[3],
        TABLE_GENES[4],
        TABLE_GENES[5],
        MOBILITY_GENE,
        PAWN_GENE,
        PASSER_GENE,
        SHELTER_GENE,
        ATTACK_GENE,
        PLACEMENT_GENE,
        THREAT_GENE,
        ENDING_GENE,
        Tuning::FORESIGHT_GENE,
    ],
);

/// One slot for each pair of values, as far as the last weight.
pub const SLOTS: usize = (BLUEPRINT.size() - Tuning::FORESIGHT_GENE.size()) / 2;

const fn slot(gene: Gene, parameter: &str) -> Slot {
    let place = BLUEPRINT.place(gene.name, parameter);
    assert!(place.is_multiple_of(2), "a weight's two values must share a slot");
    Slot((place / 2) as u16)
}

/// Names the first slot of each parameter; a misspelling fails to compile.
macro_rules! slots {
    ($($gene:expr => { $($slot:ident = $parameter:literal),+ $(,)? })+) => {
        $($(pub const $slot: Slot = slot($gene, $parameter);)+)+
    };
}

/// The slots in one piece's table gene.
pub const TABLE_STRIDE: usize = TABLE_GENES[0].size() / 2;

slots! {
    MATERIAL_GENE => { MATERIAL = "Value" }
    TABLE_GENES[0] => { SQUARE = "Square", RANK = "Rank", FILE = "File", CENTRE = "Centre" }
    MOBILITY_GENE => {
        KNIGHT_MOVES = "Knight Moves", BISHOP_MOVES = "Bishop Moves", ROOK_MOVES = "Rook Moves",
        QUEEN_MOVES = "Queen Moves", SLOPE = "Slope", CURVE = "Curve",
    }
    PAWN_GENE => {
        ISOLATED = "Isolated", DOUBLED = "Doubled", BACKWARD = "Backward",
        EXPOSED = "Weak And Exposed", DEFENDED = "Defended", ABREAST = "Abreast",
    }
    PASSER_GENE => {
        PASSED = "Passed", OWN_KING_DISTANCE = "Own King Distance",
        ENEMY_KING_DISTANCE = "Enemy King Distance", BLOCKED = "Blocked", SAFE_STEP = "Safe Step",
        CLEAR_PATH = "Clear Path", UNSTOPPABLE = "Unstoppable",
    }
    SHELTER_GENE => { SHIELD = "Shield", STORM = "Storm" }
    ATTACK_GENE => {
        RING_SQUARES = "Ring Squares", ATTACKERS = "Attackers", WEAK_SQUARES = "Weak Squares",
        SAFE_CHECK = "Safe Check",
    }
    PLACEMENT_GENE => {
        BISHOP_PAIR = "Bishop Pair", BISHOP_PAWNS = "Pawns On Bishop Colour",
        OUTPOST = "Knight Outpost", BEHIND_PAWN = "Minor Behind Pawn",
        OPEN_FILE = "Rook On Open File", HALF_OPEN_FILE = "Rook On Half Open File",
    }
    THREAT_GENE => {
        TEMPO = "Tempo", BY_PAWN = "By Pawn", BY_PAWN_PUSH = "By Pawn Push",
        MINOR_ON_MINOR = "Minor On Minor", BY_LESSER = "By Lesser Piece",
        HANGING_PIECE = "Hanging Piece", HANGING_PAWN = "Hanging Pawn",
    }
    ENDING_GENE => {
        NO_PAWNS = "No Pawns", LONE_MINOR = "Lone Minor", KING_CENTRE = "Pawnless King Centre",
        KING_DISTANCE = "Pawnless King Distance", OPPOSITE_BISHOPS = "Opposite Bishops Pawn",
    }
}

/// The mobility tables, in the order of [`MOVE_COUNTS`].
pub const MOBILITY: [Slot; 4] = [KNIGHT_MOVES, BISHOP_MOVES, ROOK_MOVES, QUEEN_MOVES];

//! The genomes that come with the program.

/// The player name and the text of each genome.
pub const SHIPPED: [(&str, &str); 14] = [
    ("champion", include_str!("chess.txt")),
    ("virus-champion", include_str!("virus.txt")),
    ("ataxx-champion", include_str!("ataxx.txt")),
    ("othello-champion", include_str!("othello.txt")),
    ("stm32f405-champion", include_str!("stm32f405.txt")),
    ("pico-champion", include_str!("pico.txt")),
    ("microbit-champion", include_str!("microbit.txt")),
    ("virus-board-champion", include_str!("virus-board.txt")),
    ("ataxx-board-champion", include_str!("ataxx-board.txt")),
    ("othello-board-champion", include_str!("othello-board.txt")),
    ("default", "ID: 0\nSpecies: agent\nEND"),
    ("agent-greedy", include_str!("agent-greedy.txt")),
    ("agent-ffa1", include_str!("agent-ffa1.txt")),
    ("agent-ffa2", include_str!("agent-ffa2.txt")),
];

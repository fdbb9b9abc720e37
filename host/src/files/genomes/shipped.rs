//! The genomes that come with the program.

/// Each one's name as a player, and its text.
pub const SHIPPED: [(&str, &str); 11] = [
    ("champion", include_str!("../../../champions/chess.txt")),
    ("virus-champion", include_str!("../../../champions/virus.txt")),
    ("ataxx-champion", include_str!("../../../champions/ataxx.txt")),
    ("othello-champion", include_str!("../../../champions/othello.txt")),
    ("stm32f405-champion", include_str!("../../../champions/stm32f405.txt")),
    ("pico-champion", include_str!("../../../champions/pico.txt")),
    ("microbit-champion", include_str!("../../../champions/microbit.txt")),
    ("default", "ID: 0\nSpecies: agent\nEND"),
    ("agent-greedy", include_str!("../../../champions/agent-greedy.txt")),
    ("agent-ffa1", include_str!("../../../champions/agent-ffa1.txt")),
    ("agent-ffa2", include_str!("../../../champions/agent-ffa2.txt")),
];

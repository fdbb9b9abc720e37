//! Static stack analysis: an upper bound from the call graph of the firmware's Thumb code.
//!
//! Frame sizes depend on the compiler, so they are read from each image. Direct calls are followed.
//! Indirect calls get fixed allowances, which the emulated tests check.

use std::collections::{BTreeMap, BTreeSet};

use object::read::elf::ElfFile32;
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SymbolKind};

/// The allowance for wrappers between the main loop, the UCI session and the search.
const ADAPTER_BYTES: u64 = 320;
/// The allowance for a callback, such as the sink of a move generator.
const CALLBACK_BYTES: u64 = 128;
/// The allowance for polling the serial port and the clock, and answering `isready`.
const POLL_BYTES: u64 = 768;
/// An interrupt's frame, with the floating-point registers, and its handler's.
const INTERRUPT_BYTES: u64 = 128;

/// A firmware's stack use and stack size, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Stack {
    /// An upper bound for the deepest search.
    pub needed: u64,
    /// The space that the linker reserved.
    pub size: u64,
}

impl Stack {
    /// Analyses `file` for a search of up to `plies` plies. Returns `None` if it has no symbols.
    pub(crate) fn of(file: &ElfFile32<'_, LittleEndian>, plies: usize) -> Option<Self> {
        let address = |name| Some(file.symbol_by_name(name)?.address());
        let size = address("_stack_start")?.checked_sub(address("_stack_end")?)?;
        let mut graph = CallGraph::read(file)?;
        let session = graph.session(address("main")? as Address & !1);
        // The other functions that never return are panics, which end in a reset anyway.
        graph.0.retain(|_, function| function.returns);
        // One level fewer than `plies`: either the root is outside the recursion, or leaves have no
        // frame.
        let search = graph.deepest(plies as u64 - 1);
        Some(Self { needed: session + ADAPTER_BYTES + search + INTERRUPT_BYTES, size })
    }
}

type Address = u32;

#[derive(Debug, Default, PartialEq)]
struct Function {
    frame: u64,
    /// The targets of its long branches, including tail calls.
    targets: BTreeSet<Address>,
    calls_pointer: bool,
    returns: bool,
}

impl Function {
    /// Decodes `code`, which starts at `start`. `is_data` marks the literal pools within it. The
    /// frame is the sum of every decrement of SP, on any path.
    fn decode(start: Address, code: &[u8], is_data: impl Fn(Address) -> bool) -> Self {
        let half = |at: usize| Some(u32::from(u16::from_le_bytes(*code.get(at..)?.first_chunk()?)));
        let (mut function, mut at, mut literal) = (Self::default(), 0, 0);
        while let Some(first) = half(at) {
            let address = start.wrapping_add(at as u32);
            at += 2;
            if is_data(address) {
                continue;
            }
            let second = if first >= 0xE800 { half(at).inspect(|_| at += 2) } else { None };
            let mut decrement = 0;
            match (first, second) {
                // PUSH; SUB SP, #imm
                (0xB400..=0xB5FF, None) => decrement = 4 * (first & 0x1FF).count_ones(),
                (0xB080..=0xB0FF, None) => decrement = 4 * (first & 0x7F),
                // LDR Rn, =literal; ADD SP, Rn: a large frame on ARMv6-M
                (0x4800..=0x4FFF, None) => {
                    let pool = (address.wrapping_add(4) & !3).wrapping_sub(start);
                    let pool = pool as usize + 4 * (first & 0xFF) as usize;
                    literal = half(pool).zip(half(pool + 2)).map_or(0, |(lo, hi)| lo | hi << 16);
                }
                (_, None) if first & 0xFF87 == 0x4485 && literal.cast_signed() < 0 => {
                    decrement = literal.wrapping_neg();
                }
                // POP {PC}; BX LR; POP.W {PC}; LDR PC, [SP], #4
                (0xBD00..=0xBDFF | 0x4770, None)
                | (0xE8BD, Some(0x8000..))
                | (0xF85D, Some(0xFB04)) => function.returns = true,
                // BX Rn; BLX Rn
                (0x4700..=0x47FF, None) => {
                    function.calls_pointer = true;
                    function.returns |= first < 0x4780;
                }
                // PUSH.W; STR Rn, [SP, #-imm]!; VPUSH
                (0xE92D, Some(list)) => decrement = 4 * list.count_ones(),
                (0xF84D, Some(second)) if second & 0xF00 == 0xD00 => decrement = second & 0xFF,
                (0xED2D | 0xED6D, Some(second)) => decrement = 4 * (second & 0xFF),
                // SUB.W SP, SP, #imm; SUBW SP, SP, #imm
                (0xF1AD | 0xF5AD | 0xF2AD | 0xF6AD, Some(second)) if second & 0x8F00 == 0xD00 => {
                    let imm12 = (first & 0x400) << 1 | (second & 0x7000) >> 4 | second & 0xFF;
                    let is_plain = first & 0x200 != 0 || imm12 < 0x100;
                    let rotated = (0x80 | imm12 & 0x7F).rotate_right(imm12 >> 7);
                    decrement = if is_plain { imm12 } else { rotated };
                }
                // BL; B.W
                (0xF000..=0xF7FF, Some(second)) if second & 0x9000 == 0x9000 => {
                    let target = address.wrapping_add(4).wrapping_add(branch_offset(first, second));
                    let is_call = second & 0x4000 != 0;
                    if is_call || target.wrapping_sub(start) as usize >= code.len() {
                        function.targets.insert(target);
                        function.returns |= !is_call;
                    }
                }
                _ => {}
            }
            function.frame += u64::from(decrement);
        }
        function
    }
}

/// `SignExtend(S:I1:I2:imm10:imm11:0)`, where `In = NOT(Jn XOR S)`.
fn branch_offset(first: u32, second: u32) -> u32 {
    let sign = first >> 10 & 1;
    let [i1, i2] = [13, 11].map(|bit| !(second >> bit ^ sign) & 1);
    let magnitude = i1 << 23 | i2 << 22 | (first & 0x3FF) << 12 | (second & 0x7FF) << 1;
    magnitude.wrapping_sub(sign << 24)
}

struct CallGraph(BTreeMap<Address, Function>);

impl CallGraph {
    fn read(file: &ElfFile32<'_, LittleEndian>) -> Option<Self> {
        let text = file.section_by_name(".text")?;
        let symbols =
            || file.symbols().filter(|symbol| symbol.section_index() == Some(text.index()));
        // Mapping symbols: data starts at each `$d`, and code at each `$t`.
        let marks = symbols().filter_map(|symbol| {
            let mark = symbol.name().ok()?.strip_prefix('$')?;
            Some((symbol.address() as Address, mark.starts_with('d')))
        });
        let marks: BTreeMap<_, _> = marks.collect();
        let is_data = |at| marks.range(..=at).next_back().is_some_and(|(_, &is_data)| is_data);
        let functions =
            symbols().filter(|symbol| symbol.kind() == SymbolKind::Text).filter_map(|symbol| {
                let start = symbol.address() & !1;
                let code = text.data_range(start, symbol.size()).ok()??;
                Some((start as Address, Function::decode(start as Address, code, is_data)))
            });
        Some(Self(functions.collect()))
    }

    fn callees(&self, caller: Address) -> impl Iterator<Item = Address> {
        self.0[&caller].targets.iter().copied().filter(|target| self.0.contains_key(target))
    }

    /// The functions reachable from `root`, including itself.
    fn reach(&self, root: Address) -> BTreeSet<Address> {
        let (mut reached, mut pending) = (BTreeSet::from([root]), vec![root]);
        while let Some(caller) = pending.pop() {
            pending.extend(self.callees(caller).filter(|&callee| reached.insert(callee)));
        }
        reached
    }

    /// The stack below every search: the functions from `main` on that never return, and the
    /// largest frame that they call, which holds the UCI session.
    fn session(&self, main: Address) -> u64 {
        let never_returns = |at: &Address| self.0.get(at).is_some_and(|function| !function.returns);
        let mut pending: Vec<_> = Some(main).filter(never_returns).into_iter().collect();
        let (mut seen, mut endless, mut largest) = (BTreeSet::from([main]), 0, 0);
        while let Some(caller) = pending.pop() {
            endless += self.0[&caller].frame;
            for callee in self.callees(caller).filter(|&callee| seen.insert(callee)) {
                match never_returns(&callee) {
                    true => pending.push(callee),
                    false => largest = self.0[&callee].frame.max(largest),
                }
            }
        }
        endless + largest
    }

    /// The most stack that any function needs, if no recursion goes deeper than `levels`.
    fn deepest(&self, levels: u64) -> u64 {
        let reach: BTreeMap<_, _> = self.0.keys().map(|&root| (root, self.reach(root))).collect();
        // A callee outside its caller's cycle reaches fewer functions, so it is done first.
        let mut order: Vec<_> = self.0.keys().copied().collect();
        order.sort_by_key(|root| reach[root].len());
        let mut needs = BTreeMap::new();
        for root in order {
            let is_in_cycle = |other: &Address| reach[other].contains(&root);
            let cycle: Vec<_> = reach[&root].iter().copied().filter(is_in_cycle).collect();
            // One level of recursion is the largest self-calling frame, plus the cycle's other
            // frames.
            let (mut largest, mut helpers, mut below) = (0, 0, 0);
            for &member in &cycle {
                let function = &self.0[&member];
                match function.targets.contains(&member) {
                    true => largest = function.frame.max(largest),
                    false => helpers += function.frame,
                }
                let outside = self.callees(member).filter(|callee| !is_in_cycle(callee));
                let pointer = function.calls_pointer.then_some(CALLBACK_BYTES);
                below = outside.map(|callee| needs[&callee]).chain(pointer).fold(below, u64::max);
            }
            let is_recursive = cycle.len() > 1 || self.0[&root].targets.contains(&root);
            let (repeats, poll) = if is_recursive { (levels, POLL_BYTES) } else { (1, 0) };
            needs.insert(root, repeats * (largest + helpers) + below.max(poll));
        }
        needs.into_values().max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(halves: &[u16], data_from: Address) -> Function {
        let code: Vec<u8> = halves.iter().flat_map(|half| half.to_le_bytes()).collect();
        Function::decode(0x1000, &code, |at| at >= data_from)
    }

    #[test]
    fn frames_and_calls_are_read_from_both_instruction_sets() {
        // push {r4-r7, lr}; push.w {r8-r11}; sub.w sp, sp, #6912; sub sp, #28; bl 0x1000; pop {pc}
        let code = [0xB5F0, 0xE92D, 0x0F00, 0xF5AD, 0x5DD8, 0xB087, 0xF7FF, 0xFFF8, 0xBD00];
        let expected =
            Function { frame: 6976, targets: [0x1000].into(), calls_pointer: false, returns: true };
        assert_eq!(decode(&code, Address::MAX), expected);

        // push {r7, lr}; ldr r6, =-19216; add sp, r6; blx r1; the literal, which looks like a push
        let expected = Function { frame: 19_224, calls_pointer: true, ..Function::default() };
        assert_eq!(decode(&[0xB580, 0x4E01, 0x44B5, 0x4788, 0xB4F0, 0xFFFF], 0x1008), expected);
    }

    #[test]
    fn recursion_costs_its_largest_frame_at_every_level() {
        let function = |frame, targets: &[Address]| Function {
            frame,
            targets: targets.iter().copied().collect(),
            ..Function::default()
        };
        let graph = CallGraph(BTreeMap::from([
            (1, function(1000, &[2])),
            (2, function(100, &[2, 3])),
            (3, function(50, &[2, 3, 4])),
            (4, function(900, &[])),
        ]));
        assert_eq!(graph.deepest(10), 1000 + 10 * 100 + 900);
    }
}

//! `bm_sensor`.

use core::ffi::c_int;
use core::mem::MaybeUninit;

use broodmate_core::SquareSet;
use broodmate_core::embed::{ChessGame, SensorBoard, SensorReading};
use broodmate_core::game::Move;

use crate::{NO_MOVE, fits};

const _: () = assert!(fits::<SensorBoard>(32));

#[unsafe(no_mangle)]
extern "C" fn bm_sensor_new(sensor: &mut MaybeUninit<SensorBoard>) {
    sensor.write(SensorBoard::default());
}

#[unsafe(no_mangle)]
extern "C" fn bm_sensor_read(
    sensor: &mut SensorBoard,
    game: &ChessGame,
    occupied: u64,
    lights: &mut MaybeUninit<u64>,
    mv: &mut MaybeUninit<Move>,
) -> c_int {
    let (kind, squares, made) = match sensor.read(game, SquareSet::from_bits(occupied)) {
        SensorReading::Ready => (0, SquareSet::EMPTY, NO_MOVE),
        SensorReading::Moving(squares) => (1, squares, NO_MOVE),
        SensorReading::Moved(made) => (2, SquareSet::EMPTY, made),
        SensorReading::Differs(squares) => (3, squares, NO_MOVE),
    };
    lights.write(squares.bits());
    mv.write(made);
    kind
}

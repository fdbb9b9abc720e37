/* Broodmate's chess computer library. It allocates nothing.
 *
 * Squares are numbered from a1 = 0, b1 = 1 to h8 = 63, and bit n of a set is square n.
 * No pointer may be null unless that is said. Initialise each struct before any other use. */

#ifndef BROODMATE_H
#define BROODMATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BM_TEXT_SIZE 128
#define BM_MAX_MOVES 256
#define BM_SAVE_SIZE 360

typedef uint16_t bm_move;
#define BM_NO_MOVE 0
#define BM_MOVE_FROM(move) ((move) & 63)
/* In castling, this is the rook's square. */
#define BM_MOVE_TO(move) ((move) >> 6 & 63)

/* ---- A game, with its last 256 plies. */

typedef struct { uint64_t opaque[192]; } bm_game;

enum { BM_PLAYING, BM_WHITE_WINS, BM_BLACK_WINS, BM_DRAW };

void bm_game_new(bm_game *game);
/* These two return false, and leave the game as it was, if the text or the bytes are bad. */
bool bm_game_set_fen(bm_game *game, const char *fen);
bool bm_game_restore(bm_game *game, const uint8_t *bytes, size_t size);
/* Returns the number of bytes. */
size_t bm_game_save(const bm_game *game, uint8_t bytes[BM_SAVE_SIZE]);

void bm_game_fen(const bm_game *game, char fen[BM_TEXT_SIZE]);
/* The piece's letter in a FEN, or 0. */
char bm_game_piece(const bm_game *game, uint8_t square);
bool bm_game_white_to_move(const bm_game *game);
/* Returns BM_PLAYING or the result, and writes its reason, such as "checkmate". */
int bm_game_result(const bm_game *game, char reason[BM_TEXT_SIZE]);

/* Returns their number. */
size_t bm_game_legal_moves(const bm_game *game, bm_move moves[BM_MAX_MOVES]);
/* These two return BM_NO_MOVE if there is no such legal move. `promotion` is one of "QRBN". */
bm_move bm_game_parse_move(const bm_game *game, const char *text);
bm_move bm_game_find_move(const bm_game *game, uint8_t from, uint8_t to, char promotion);
/* Writes a move that is yet to be played. These two return false if it is not legal. */
bool bm_game_san(const bm_game *game, bm_move move, char san[BM_TEXT_SIZE]);
bool bm_game_play(bm_game *game, bm_move move);
/* Undoes the last ply and returns it, or returns BM_NO_MOVE. */
bm_move bm_game_take_back(bm_game *game);

/* ---- A player. */

typedef struct { uint64_t opaque[24]; } bm_engine;

/* `player` is from `broodmate export --embed player.h`. `memory` is 512 words or more. Both must
 * outlive the engine. A search takes up to `stack_bytes` of the caller's stack, which must be 16384
 * or more. All engines share the last clock that was given. Returns false and writes why, or true. */
bool bm_engine_load(bm_engine *engine, const uint8_t *player, size_t player_size,
                    uint64_t *memory, size_t memory_words, size_t stack_bytes,
                    uint64_t (*microseconds)(void), char error[BM_TEXT_SIZE]);
/* From 1. Returns false if there is no such level. The default is the highest. */
bool bm_engine_set_level(bm_engine *engine, uint8_t level);
/* The longest that a move may take. The default is 3000. */
void bm_engine_set_time(bm_engine *engine, uint32_t milliseconds);
/* Decides book moves and mistakes. By default, the clock's reading at each move does. */
void bm_engine_set_seed(bm_engine *engine, uint64_t seed);

/* Called every few milliseconds of a search, which stops if it returns false. It must not change
 * the engine or the game. */
typedef bool (*bm_poll)(void *context);

/* A move at the engine's level, or BM_NO_MOVE if the game is over. `poll` and `context` may be null. */
bm_move bm_engine_think(bm_engine *engine, const bm_game *game, bm_poll poll, void *context);
/* The same, at full strength. */
bm_move bm_engine_hint(bm_engine *engine, const bm_game *game, bm_poll poll, void *context);

/* ---- A board that senses which squares are occupied. */

typedef struct { uint64_t opaque[32]; } bm_sensor;

enum {
    BM_READY,   /* It shows the game's position. */
    BM_MOVING,  /* A legal move has been begun, and `lights` could continue it. */
    BM_MOVED,   /* `move` has been made. Play it once this reading has held for a moment. */
    BM_DIFFERS  /* `lights` differ from the game. */
};

void bm_sensor_new(bm_sensor *sensor);
int bm_sensor_read(bm_sensor *sensor, const bm_game *game, uint64_t occupied,
                   uint64_t *lights, bm_move *move);

#ifdef __cplusplus
}
#endif

#endif

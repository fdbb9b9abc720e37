/* Uses all of broodmate.h on an emulated Cortex-M, and prints a game through semihosting. */

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "broodmate.h"
#include "player.h"

enum { STACK_BYTES = 16384, MEMORY_WORDS = 8192 };

static uint64_t memory[MEMORY_WORDS];
static bm_engine engine;
static bm_game game;
static char text[BM_TEXT_SIZE];

static uint64_t microseconds(void) { return clock() * (1000000ULL / CLOCKS_PER_SEC); }

static bool count_down(void *polls) { return --*(int *)polls > 0; }

static void play_itself(void) {
    bm_game_new(&game);
    for (int ply = 0; bm_game_result(&game, text) == BM_PLAYING; ply++) {
        assert(bm_engine_set_level(&engine, bm_game_white_to_move(&game) ? 10 : 1));
        bm_move move = bm_engine_think(&engine, &game, NULL, NULL);
        assert(bm_game_san(&game, move, text) && bm_game_play(&game, move));
        printf(ply % 12 == 11 ? "%s\n" : "%s ", text);
    }
    printf("{%s}\n", text);
    assert(bm_game_result(&game, text) == BM_WHITE_WINS);
}

static void check_the_game(void) {
    static uint8_t saved[BM_SAVE_SIZE];
    static bm_move moves[BM_MAX_MOVES];
    size_t size = bm_game_save(&game, saved);
    bm_game_new(&game);
    assert(bm_game_legal_moves(&game, moves) == 20 && bm_game_piece(&game, 4) == 'K');
    assert(!bm_game_play(&game, 12345) && bm_game_parse_move(&game, "e5") == BM_NO_MOVE);
    assert(!bm_game_restore(&game, saved, size - 1) && bm_game_restore(&game, saved, size));
    assert(bm_game_take_back(&game) != BM_NO_MOVE && bm_game_play(&game, bm_engine_hint(&engine, &game, NULL, NULL)));
    assert(bm_game_result(&game, text) == BM_WHITE_WINS && !strcmp(text, "checkmate"));
}

static void check_the_sensor(void) {
    static bm_sensor sensor;
    const uint64_t start = 0xFFFF00000000FFFF, e2 = 1ULL << 12, e3 = 1ULL << 20, e4 = 1ULL << 28;
    uint64_t lights;
    bm_move move;
    bm_game_new(&game);
    bm_sensor_new(&sensor);
    assert(bm_sensor_read(&sensor, &game, start, &lights, &move) == BM_READY);
    assert(bm_sensor_read(&sensor, &game, start ^ e2, &lights, &move) == BM_MOVING && lights == (e3 | e4));
    assert(bm_sensor_read(&sensor, &game, start ^ e2 ^ e4, &lights, &move) == BM_MOVED);
    assert(move == bm_game_find_move(&game, 12, 28, 'Q') && BM_MOVE_TO(move) == 28);
}

/* In this ending a search soon goes as deep as it may, so it must be the budget that ends its lines. */
static void check_the_stack_and_stopping(void) {
    const char *fen = "k7/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/K7 w - - 0 1";
    assert(bm_game_set_fen(&game, fen) && !bm_game_set_fen(&game, "8/8"));
    bm_game_fen(&game, text);
    assert(!strcmp(text, fen));

    volatile uint8_t *top = __builtin_frame_address(0), *lowest = top - 2 * STACK_BYTES;
    for (volatile uint8_t *byte = lowest; byte < top - 256; byte++) *byte = 0xCC;
    int polls = 100;
    bm_engine_set_time(&engine, 1000000);
    bm_move move = bm_engine_hint(&engine, &game, count_down, &polls);
    while (*lowest == 0xCC) lowest++;
    printf("stack: %d of %d bytes\n", (int)(top - lowest), STACK_BYTES);
    assert(STACK_BYTES - 3072 < top - lowest && top - lowest <= STACK_BYTES);
    assert(polls == 0 && bm_game_play(&game, move));
}

extern char stack_top[];
extern void initialise_monitor_handles(void);

static void reset(void) {
    initialise_monitor_handles();
    if (!bm_engine_load(&engine, broodmate_player, sizeof broodmate_player, memory, MEMORY_WORDS,
                        STACK_BYTES, microseconds, text)) {
        puts(text);
        _exit(1);
    }
    bm_engine_set_seed(&engine, 1);
    bm_engine_set_time(&engine, 500);
    play_itself();
    check_the_game();
    check_the_sensor();
    check_the_stack_and_stopping();
    _exit(0);
}

static void fault(void) { _exit(2); }

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))stack_top, reset, fault, fault};

"""Checks Broodmate's UCI, CECP, PGN and EPD against PyPI's `chess`. Its argument is the program."""

import random
import subprocess
import sys

import chess
import chess.engine
import chess.pgn
import chess.polyglot

PROGRAM = sys.argv[1]
DEPTH = chess.engine.Limit(depth=3)
BACK_RANK = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"


def run(*arguments):
    return subprocess.run([PROGRAM, *arguments], check=True, capture_output=True, text=True).stdout


def read_games(name):
    with open(name, encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert games and not any(game.errors for game in games)
    return games


def check_protocol(start):
    with start(PROGRAM) as engine:
        for board in [chess.Board(), chess.Board.from_chess960_pos(17)]:
            # An illegal move raises an error.
            while not board.is_game_over(claim_draw=True):
                board.push(engine.play(board, DEPTH, game=board.chess960).move)
            assert board.ply() > 10
        found = engine.analyse(chess.Board(BACK_RANK), DEPTH)
        assert found["score"].white() == chess.engine.Mate(1), found
        assert found["pv"] == [chess.Move.from_uci("a1a8")], found
        lost = engine.analyse(chess.Board("k7/8/1K6/8/8/p7/8/7R b - - 0 1"), DEPTH)
        assert lost["score"].relative == chess.engine.Mate(-1), lost


def check_pgn_that_we_write():
    name = 'a "quoted" \\ name.txt'
    with open(name, "w") as file:
        file.write("ID: 0\nSpecies: agent\nEND")
    run("match", name, "random", "--nodes=20", "--games=20", "--pgn=ours.pgn")
    games = read_games("ours.pgn")
    with open("ours.pgn") as file:
        words = file.read().split()
    for game in games:
        assert game.end().board().result(claim_draw=True) == game.headers["Result"]
        assert all(node.san() in words for node in game.mainline())
    assert games[0].headers["White"] == name, games[0].headers


def random_board(plies, draw):
    board = chess.Board()
    while board.ply() < plies and not board.is_game_over():
        board.push(draw.choice(list(board.legal_moves)))
    return board


def check_pgn_and_epd_that_we_read():
    draw = random.Random(1)
    boards = [random_board(draw.randrange(20, 90), draw) for _ in range(30)]
    boards = [board for board in boards if not board.is_game_over()]
    with open("theirs.pgn", "w") as games, open("theirs.epd", "w") as positions:
        for board in boards:
            game = chess.pgn.Game.from_board(board)
            game.add_variation(chess.Move.from_uci("a2a3"), comment="an aside; (really)", nags=[2])
            print(game, end="\n\n", file=games)
            counters = {"hmvc": board.halfmove_clock, "fmvn": board.fullmove_number}
            print(board.epd({"c0": "hmvc 99; not this", **counters}), file=positions)

    match = ["match", "random", "random", f"--games={2 * len(boards)}"]
    run(*match, "--openings=theirs.epd", "--pgn=from_epd.pgn")
    starts = {game.board().fen() for game in read_games("from_epd.pgn")}
    assert starts == {board.fen() for board in boards}

    run("book", "theirs.pgn", "--depth=100", "--out=book.bin")
    with chess.polyglot.open_reader("book.bin") as book:
        for board in boards:
            while board.move_stack:
                move = board.pop()
                assert move in [entry.move for entry in book.find_all(board)], board.fen()


check_protocol(chess.engine.SimpleEngine.popen_uci)
check_protocol(chess.engine.SimpleEngine.popen_xboard)
check_pgn_that_we_write()
check_pgn_and_epd_that_we_read()

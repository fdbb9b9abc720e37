"""PyPI's `ataxx` in three roles: an engine, the host of an engine, and the judge of a PGN file."""

import random
import sys

import ataxx
import ataxx.pgn
import ataxx.uai

STARTS = [ataxx.FEN_STARTPOS, "x5o/7/2-1-2/3-3/2-1-2/7/o5x x 0 1"]


def engine():
    """Plays at random, and knows only the bare `position fen` that every engine must."""
    for line in sys.stdin:
        command, *rest = line.split()
        if command == "uai":
            print("uaiok", flush=True)
        elif command == "isready":
            print("readyok", flush=True)
        elif command == "position":
            board = ataxx.Board(" ".join(rest[1:]))
        elif command == "go":
            print("bestmove", random.choice(board.legal_moves()), flush=True)
        elif command == "quit":
            return


def host(*command):
    """Plays at random against an engine from each start, and prints each result."""
    ours = ataxx.uai.Engine(list(command))
    try:
        ours.uai()
        for start in STARTS:
            board, moves = ataxx.Board(start), []
            ours.uainewgame()
            ours.isready()
            while not board.gameover():
                move = random.choice(board.legal_moves())
                if board.turn == ataxx.BLACK:
                    ours.position(start, " ".join(moves))
                    move = ataxx.Move.from_san(ours.go(depth=3, maxwait=60)[0])
                assert board.is_legal(move), f"{move} in {board.get_fen()}"
                board.makemove(move)
                moves.append(str(move))
            print(board.result())
    finally:
        ours.quit()


def judge(path):
    """Checks that each game is legal, ends when it should and has the right result."""
    for game in ataxx.pgn.GameIterator(path):
        board = ataxx.Board(game.headers.get("FEN", ataxx.FEN_STARTPOS))
        for node in game.main_line():
            assert not board.gameover(), board.get_fen()
            board.makemove(node.move)
        assert board.gameover() and board.result() == game.headers["Result"], board.get_fen()
        print(board.result())


random.seed(1)
{"engine": engine, "host": host, "judge": judge}[sys.argv[1]](*sys.argv[2:])

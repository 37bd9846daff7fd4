"""Confirms the boards of results/first-boards.tsv with HiGHS, and with none of our own reasoning.

For each column, one 0-1 program keeps the queens before it and asks for an earlier row. A valid board
is the first if all of them are infeasible. A column that runs out of time stays open, and a later run
tries only those. The verdicts go to results/confirmed.tsv.
"""

import argparse
import csv
import multiprocessing
import resource
import signal
import sys
from collections import defaultdict
from pathlib import Path

import highspy

RESULTS = Path(__file__).resolve().parents[2] / "results"
FIELDS = ["n", "verdict", "open_columns", "limit_seconds"]

# Exit statuses of the process that solves one program.
INFEASIBLE, FEASIBLE = 10, 11


class NotFirst(Exception):
    pass


def lines_through(row, column):
    return [("row", row), ("column", column), ("rising", row + column), ("falling", row - column)]


def solve(board, column, seconds):
    # A limit on processor time means the same on a busy machine.
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    side, highs, squares_on = len(board), highspy.Highs(), defaultdict(list)
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("threads", 1)
    taken = {line for before in range(column) for line in lines_through(board[before], before)}
    for later in range(column, side):
        for row in range(board[column] if later == column else side):
            if taken.isdisjoint(lines_through(row, later)):
                queen = highs.addBinary()
                for line in lines_through(row, later):
                    squares_on[line].append(queen)
    needed = {(kind, number) for kind in ("row", "column") for number in range(side)} - taken
    if not needed <= squares_on.keys():
        sys.exit(INFEASIBLE)
    for line, queens in squares_on.items():
        highs.addConstr(highs.qsum(queens) == 1 if line in needed else highs.qsum(queens) <= 1)
    highs.run()
    status = highspy.HighsModelStatus
    sys.exit({status.kInfeasible: INFEASIBLE, status.kOptimal: FEASIBLE}[highs.getModelStatus()])


def open_columns(text, columns, seconds):
    """Those of the columns, counted from 1, that are not settled in time. With none given, all are tried."""
    board = [int(row) - 1 for row in text.split()]
    lines = {line for column, row in enumerate(board) for line in lines_through(row, column)}
    if sorted(board) != list(range(len(board))) or len(lines) < 4 * len(board):
        raise NotFirst(f"N = {len(board)}: the board is not a solution")
    still_open = []
    for column in columns or range(1, len(board) + 1):
        process = multiprocessing.get_context("fork").Process(target=solve, args=(board, column - 1, seconds))
        process.start()
        process.join()
        if process.exitcode == FEASIBLE:
            raise NotFirst(f"N = {len(board)}: column {column} can have an earlier row")
        if process.exitcode in (-signal.SIGKILL, -signal.SIGXCPU):
            still_open.append(column)
        elif process.exitcode != INFEASIBLE:
            sys.exit(f"HiGHS failed on column {column} of N = {len(board)}")
    return still_open


def prove_the_check():
    """It must pass the first board of N = 12, and reject the second and one with an attack."""
    assert open_columns("1 3 5 8 10 12 6 11 2 7 9 4", None, 60) == []
    for wrong, reason in [("1 3 5 10 8 11 2 12 6 9 7 4", "column 4"), ("1 3 5 8 10 12 6 11 2 7 4 9", "solution")]:
        try:
            open_columns(wrong, None, 60)
            sys.exit(f"the check passed {wrong}")
        except NotFirst as rejection:
            assert reason in str(rejection), rejection


def table(name):
    path = RESULTS / name
    rows = csv.DictReader(path.read_text().splitlines(), delimiter="\t") if path.exists() else []
    return {int(row["n"]): row for row in rows}


def record(verdict):
    untried = {n: {"n": n, "verdict": "untried"} for n in table("first-boards.tsv")}
    verdicts = untried | table("confirmed.tsv") | verdict
    with open(RESULTS / "confirmed.tsv", "w") as out:
        writer = csv.DictWriter(out, FIELDS, restval="-", delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(verdicts[n] for n in sorted(verdicts))


def main():
    boards = table("first-boards.tsv")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, metavar="N", help="sizes of the table to confirm")
    parser.add_argument("--seconds", type=int, default=60, help="processor time for each column (default 60)")
    parser.add_argument("--board", help="check this board too, such as '2 4 1 3', and record nothing of it")
    args = parser.parse_args()
    if missing := [n for n in args.sizes if n not in boards]:
        parser.error(f"the table has no board for N = {missing[0]}")

    prove_the_check()
    record({})
    if args.board:
        print("open columns:", open_columns(args.board, None, args.seconds) or "none")
    for n in args.sizes:
        known = table("confirmed.tsv")[n]
        if known["verdict"] != "confirmed":
            columns = [int(column) for column in known["open_columns"].split() if column != "-"]
            left = " ".join(map(str, open_columns(boards[n]["board"], columns, args.seconds)))
            known = dict(zip(FIELDS, [n, "open" if left else "confirmed", left or "-", args.seconds]))
            record({n: known})
        print(*known.values(), sep="\t", flush=True)


if __name__ == "__main__":
    try:
        main()
    except NotFirst as rejection:
        sys.exit(f"NOT THE FIRST BOARD. {rejection}")

"""A game as it stands."""
from dataclasses import dataclass, field

from .v1 import game_pb2


@dataclass(frozen=True)
class Player:
    name: str
    team: int  # From 1, or 0 if everyone plays alone.
    score: int
    bot: bool
    id: int
    away: bool


@dataclass(frozen=True)
class Game:
    """With the names of `boidsctl --json game status`."""

    phase: str  # "lobby", "countdown", "playing" or "results".
    round: int
    seconds_left: float  # Until the phase ends by itself, or 0.
    winners: list[str]  # Of the last round that ended, until the next one starts.
    scores: list[Player]  # Best first.
    csv: str = field(repr=False)  # That round's results. Empty if there are none.


def game_from(report: game_pb2.GameReport) -> Game:
    results = report.game.results
    return Game(
        phase=game_pb2.Game.Phase.Name(report.game.phase).partition("_")[2].lower(),
        round=report.game.round, seconds_left=report.seconds_left,
        winners=[each.name for each in results.players if each.id in results.winners],
        scores=[Player(each.name, each.team, each.score, each.member == 0, each.id, each.away)
                for each in report.players if each.score or not each.away],
        csv=report.csv)

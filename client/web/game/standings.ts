// Who leads: the teams if there are any, and otherwise the players.
import type { Player, Team } from "boids/v1/game";

export interface Standing {
  kind: "player" | "team";
  id: number;
  name: string;
  colour: number;
  score: number;
  outOf?: number;
  /** From 1. Equal scores share one. */
  place: number;
  isOwn: boolean;
}

/** Best first. It leaves out players who are away and have not scored. */
export function standingsOf(players: Iterable<Player>, teams: Team[], own: Player | undefined): Standing[] {
  const sides = teams.length
    ? teams.map((team, i) => ({ ...team, kind: "team" as const, id: i + 1, isOwn: own?.team === i + 1 }))
    : [...players]
        .filter(({ away, score }) => score || !away)
        .map(({ id, name, colour, score }) => ({
          kind: "player" as const,
          id,
          name,
          colour,
          score,
          isOwn: id === own?.id,
        }));
  sides.sort((a, b) => b.score - a.score);
  let place = 0;
  return sides.map((side, i) => ({ ...side, place: (place = side.score === sides[i - 1]?.score ? place : i + 1) }));
}

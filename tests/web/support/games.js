// Playing a game on the page, and reading its scores.
import assert from "node:assert/strict";

/** Waits for the game's screen to show "lobby", "countdown", "playing" or "results". */
export const seesPhase = (guest, phase) => guest.find(`#game[data-phase=${phase}]`);

/** A guest's place on the page, in shares of its width and height. */
export function placeOn(guest, across, down) {
  const { width, height } = guest.page.viewport();
  return [across * width, down * height];
}

/** Puts a thumb down, which brings the stick. The result can steer() in a direction, and lift(). */
export async function takeStick(guest) {
  const [x, y] = placeOn(guest, 0.5, 0.7);
  const thumb = await guest.hold([x, y]);
  return { steer: (across, down) => thumb.move(x + 40 * across, y + 40 * down), lift: () => thumb.end() };
}

/** Every score that is to be seen, as ["player" or "team", id, score]. */
export function shownScores(guest) {
  return guest.page.$$eval("[data-score]", (all) =>
    all
      .filter((each) => each.checkVisibility())
      .map((each) => {
        const { player, team } = each.closest("[data-player], [data-team]").dataset;
        return [team ? "team" : "player", Number(team ?? player), Number(each.textContent.replaceAll(",", ""))];
      }),
  );
}

/** The same of a GameReport, for the teams if there are any, and otherwise for the players. */
export function scoresIn({ game: { teams }, players }) {
  return teams.length
    ? teams.map(({ score }, i) => ["team", i + 1, score])
    : players.map(({ id, score }) => ["player", id, score]);
}

/** Those that a phone has room for: the podium, which takes up to three who scored, two more, and the player's own. */
export function scoresOnPhone(scores, own) {
  const podium = scores.slice(0, 3).filter(([kind, , score]) => score || kind === "team");
  return scores.filter(([kind, id], i) => i < podium.length + 2 || (kind === "player" && id === own.id));
}

/** The guest shows the headline and each of these scores, and no other. */
export async function showsResults(guest, headline, scores) {
  await guest.sees("#headline", headline);
  const asSet = (some) => new Set(some.map(String));
  assert.deepEqual(asSet(await shownScores(guest)), asSet(scores));
}

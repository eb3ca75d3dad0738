// What a zone can do, as client/shared.json lists it, and a zone's settings and readings.
import type { Readings, ZoneReading } from "boids/v1/protocol";
import type { Thing, Zone, Zone_Does as Does } from "boids/v1/world";
import shared from "../../shared.json";
import type { Replica } from "./replica";

export type { Does };

export const deeds = Object.entries(shared.zones).map(([name, each]) => ({ ...each, name, value: each.value as Does }));

/** One that this release does not know counts. */
export const deedOf = (does: Does): (typeof deeds)[number] =>
  deeds.find((each) => each.value === does) ?? deedOf("DOES_COUNT");

/** For the parameter zone.KEY. */
export const zoneKey = (parameter: string, { name }: Zone): string => parameter.replace(".", `.${name}.`);

export const isSwitchedOff = ({ settings }: Replica, zone: Zone): boolean =>
  settings.get(zoneKey("zone.strength", zone))?.number === 0;

export const readingOf = (readings: Readings | undefined, { id }: Thing): ZoneReading | undefined =>
  readings?.zones.find((each) => each.id === id);

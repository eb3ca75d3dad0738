import type { Parameter, Value } from "boids/v1/world";
import { keyFor, type Replica } from "./replica";

/** The values that the scenario came with, by key. Without a species, a parameter has one for each. */
export function scenarioValues(replica: Replica, parameter: Parameter, species: string): Map<string, Value> {
  const { settings, species: originals } = replica.scenarioValues;
  const given = (key: string): Value => settings.find((each) => each.key === key)?.value ?? parameter.defaultValue!;
  if (!parameter.perSpecies) return new Map([[parameter.key, given(parameter.key)]]);
  const values = new Map<string, Value>();
  for (const name of species ? [species] : replica.speciesNames) {
    const key = keyFor(parameter.key, name);
    // A species that came later started as a copy of the first, with its own colour and count.
    if (originals.includes(name)) values.set(key, given(key));
    else if (!["colour", "count"].includes(parameter.key)) values.set(key, given(keyFor(parameter.key, originals[0])));
  }
  return values;
}

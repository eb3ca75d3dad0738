// What the browser keeps between visits. It may refuse to, as in a frame; then it lasts for this visit.

const forThisVisit = new Map<string, string>();

export function load(key: string): string {
  try {
    return forThisVisit.get(key) ?? localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

/** An empty value removes the key. */
export function save(key: string, value: string): void {
  try {
    if (value) localStorage.setItem(key, value);
    else localStorage.removeItem(key);
  } catch {
    forThisVisit.set(key, value);
  }
}

export function storedKeys(): string[] {
  try {
    return [...Object.keys(localStorage), ...forThisVisit.keys()];
  } catch {
    return [...forThisVisit.keys()];
  }
}

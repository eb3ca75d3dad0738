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

/**
 * Returns what this tab's last page left under the key, and leaves `value()` for its next. Nothing is there while the
 * page is open, because a duplicate of the tab would get it too.
 */
export function handOver(key: string, value: () => string): string {
  const take = (): string => {
    const left = sessionStorage.getItem(key) ?? "";
    sessionStorage.removeItem(key);
    return left;
  };
  const leave = (): void => sessionStorage.setItem(key, value());
  try {
    const left = take();
    addEventListener("pagehide", leave);
    // A phone may discard a frozen page without a further word.
    document.addEventListener("freeze", leave);
    document.addEventListener("resume", take);
    return left;
  } catch {
    return "";
  }
}

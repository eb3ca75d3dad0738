// Scenario files on the member's own device. The server reads and writes them; the page only carries their bytes.
import type { Member } from "../../member";
import type { Session } from "../../session/session";
import { h } from "../dom";

const maxBytes = 2 ** 20;

export async function openScenario({ session, feed }: Member, file: File): Promise<void> {
  if (file.size > maxBytes)
    return feed.tell(`“${file.name}” is too large for a scenario file, which has at most 1 MiB.`, true);
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return feed.tell(`“${file.name}” cannot be read.`, true);
  const content = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
  await session.ask({ reset: { file: { name: file.name, content } } });
}

export async function saveScenario(session: Session): Promise<void> {
  const { scenarioFile } = await session.ask({ getScenario: {} });
  if (!scenarioFile) return;
  h("a", {
    href: `data:application/toml;base64,${scenarioFile.content}`,
    download: `${session.replica!.session}.toml`,
  }).click();
}

// Scenario files on the member's own device. The server reads and writes them; the page only carries their bytes.
import type { Member } from "../../member";
import { pictureFrom, type UnusableFile } from "../../session/pictures";
import type { Session } from "../../session/session";
import { saveFile } from "../widgets";

const maxBytes = 2 ** 20;

/** The file's bytes, unpacked if they are gzip. It stops reading once they are too many. */
async function bytesOf(file: File): Promise<number[]> {
  const isGzip = new Uint8Array(await file.slice(0, 2).arrayBuffer()).join() === "31,139";
  const reader = (isGzip ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
  const bytes: number[] = [];
  for (let chunk = await reader.read(); !chunk.done && bytes.length <= maxBytes; chunk = await reader.read())
    for (const byte of chunk.value) bytes.push(byte);
  return bytes;
}

export async function openScenario({ session, feed }: Member, files: File[]): Promise<void> {
  const isPicture = ({ type }: File): boolean => type.startsWith("image/");
  const [file, another] = files.filter((each) => !isPicture(each));
  if (!file || another) return feed.tell("Choose one scenario file, along with any pictures that it names.", true);
  const bytes = await bytesOf(file).catch(() => null);
  if (!bytes) return feed.tell(`“${file.name}” cannot be read.`, true);
  if (bytes.length > maxBytes)
    return feed.tell(`“${file.name}” is too large for a scenario file, which has at most 1 MiB.`, true);
  const content = btoa(bytes.map((byte) => String.fromCharCode(byte)).join(""));

  // They share one message. The smallest come first, and leave what they do not need to the others.
  const waiting = files.filter(isPicture).sort((a, b) => a.size - b.size);
  const pictures: Record<string, string> = {};
  let room = session.roomInARequest - content.length - new Blob(files.map(({ name }) => `"${name}":"",`)).size;
  try {
    for (const [i, each] of waiting.entries()) {
      pictures[each.name] = await pictureFrom(each, room / (waiting.length - i));
      room -= pictures[each.name].length;
    }
  } catch (error) {
    return feed.tell((error as UnusableFile).message, true);
  }
  await session.ask({ reset: { file: { name: file.name, content, pictures } } });
}

export async function saveScenario(session: Session): Promise<void> {
  const { scenarioFile } = await session.ask({ getScenario: {} });
  if (scenarioFile)
    saveFile(`${session.replica!.session}.toml`, `data:application/toml;base64,${scenarioFile.content}`);
}

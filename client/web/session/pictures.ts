// Turns a picture of any format that the browser knows into one that the server reads and a message can hold.

const maxFileBytes = 32 * 2 ** 20;
/** Enough for any phone's photo. */
const maxPixels = 120e6;
const maxPixelsForServer = 16e6;
/** More would add nothing to an outline. */
const longestSide = 1600;
const leastSide = 16;

/** Its message is a sentence for the member. */
export class UnusableFile extends Error {
  constructor({ name }: File, fault: string) {
    super(`“${name}” ${fault}.`);
  }
}

const isPng = (bytes: Uint8Array): boolean => bytes.subarray(0, 4).join() === "137,80,78,71";
const isJpeg = (bytes: Uint8Array): boolean => bytes.subarray(0, 3).join() === "255,216,255";

/** Each chunk has its length, its type, its data and a checksum. The last is IEND. */
function hasPngEnd(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  for (let at = 8; at + 12 <= bytes.length; at += 12 + view.getUint32(at))
    if (view.getUint32(at + 4) === 0x49454e44) return true;
  return false;
}

/** A segment that has a length is skipped whole, since a thumbnail in it has an end marker of its own. */
function hasJpegEnd(bytes: Uint8Array): boolean {
  for (let at = 0; at >= 0; ) {
    const marker = bytes[at + 1];
    if (marker === 0xd9) return true;
    const hasLength = marker >= 0xc0 && marker < 0xff && (marker < 0xd0 || marker > 0xd8);
    at = bytes.indexOf(0xff, at + (hasLength ? 2 + ((bytes[at + 2] << 8) | bytes[at + 3]) : 1));
  }
  return false;
}

/** A browser would draw what there is of it, and not complain. */
export const isCutShort = (bytes: Uint8Array): boolean =>
  isPng(bytes) ? !hasPngEnd(bytes) : isJpeg(bytes) && !hasJpegEnd(bytes);

function dataUrlOf(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error!);
    reader.readAsDataURL(blob);
  });
}

const base64Of = async (blob: Blob): Promise<string> => (await dataUrlOf(blob)).replace(/^.*,/, "");
const base64Length = ({ size }: Blob): number => 4 * Math.ceil(size / 3);

/** Its size is then known, but its pixels are not decoded until it is drawn. */
async function imageOf(file: File): Promise<HTMLImageElement> {
  const src = await dataUrlOf(file);
  return new Promise((resolve, reject) => {
    const image = new Image();
    Object.assign(image, { onload: () => resolve(image), onerror: reject, src });
  });
}

/** A PNG, or a JPEG if only that fits and the picture is opaque, at the largest size that fits. */
async function shrunk(file: File, image: HTMLImageElement, room: number): Promise<Blob> {
  const [width, height] = [image.naturalWidth || longestSide, image.naturalHeight || longestSide];
  const longest = Math.max(width, height);
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d", { willReadFrequently: true })!;
  const encoded = (type: string): Promise<Blob> =>
    new Promise((done) => canvas.toBlob((blob) => done(blob!), type, 0.85));
  const isOpaque = (): boolean =>
    pen.getImageData(0, 0, canvas.width, canvas.height).data.every((byte, i) => i % 4 < 3 || byte === 255);
  for (let side = file.type === "image/svg+xml" ? longestSide : Math.min(longest, longestSide); ; ) {
    [canvas.width, canvas.height] = [width, height].map((each) => Math.max(Math.round((each * side) / longest), 1));
    pen.imageSmoothingQuality = "high";
    pen.drawImage(image, 0, 0, canvas.width, canvas.height);
    let blob = await encoded("image/png");
    if (base64Length(blob) > room && isOpaque()) blob = await encoded("image/jpeg");
    if (base64Length(blob) <= room) return blob;
    side *= Math.min(Math.sqrt(Math.max(room, 0) / base64Length(blob)), 0.85);
    if (side < leastSide) throw new UnusableFile(file, "does not fit in a message to this server");
  }
}

/** In base64, of at most `room` characters. It throws only an UnusableFile. */
export async function pictureFrom(file: File, room: number): Promise<string> {
  if (!file.size) throw new UnusableFile(file, "is empty");
  if (file.size > maxFileBytes) throw new UnusableFile(file, "is too large for a picture, which has at most 32 MiB");
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (isCutShort(bytes)) throw new UnusableFile(file, "is cut short, so part of the picture is missing");
    const image = await imageOf(file);
    const pixels = image.naturalWidth * image.naturalHeight;
    if (pixels > maxPixels)
      throw new UnusableFile(file, "is too large for a picture, which has at most 120 million pixels");
    const goesAsItIs = isPng(bytes) && pixels <= maxPixelsForServer && base64Length(file) <= room;
    return await base64Of(goesAsItIs ? file : await shrunk(file, image, room));
  } catch (error) {
    throw error instanceof UnusableFile
      ? error
      : new UnusableFile(file, "is broken, or is not a picture that this browser can read");
  }
}

// Telling a whole picture file from one that is cut short.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { isCutShort } from "../../../client/web/session/pictures";

// A segment that holds a thumbnail, a scan with a stuffed byte and a restart, a second scan, and padding before the end.
const jpeg = Buffer.from("ffd8 ffe10006ffd8ffd9 ffda0002 12ff0034ffd056 ffda0002 78 ffffd9".replaceAll(" ", ""), "hex");

for (const [format, whole] of Object.entries({ jpeg, png: PNG.sync.write(new PNG({ width: 8, height: 8 })) })) {
  test(`a ${format} file is cut short wherever it is cut, and may have more after its end`, () => {
    for (let length = 4; length < whole.length; length++) assert.ok(isCutShort(whole.subarray(0, length)), `${length}`);
    assert.ok(!isCutShort(whole));
    assert.ok(!isCutShort(Buffer.concat([whole, Buffer.from("a phone's short film")])));
  });
}

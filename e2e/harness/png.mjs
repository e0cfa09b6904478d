import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";

/** Decodes a PNG as Chromium writes them: 8 bits a channel, RGB or RGBA, not interlaced. */
export function decodePng(data) {
  const file = Buffer.from(data, "base64");
  assert.equal(file.toString("latin1", 1, 4), "PNG");
  const [width, height, channels] = [file.readUInt32BE(16), file.readUInt32BE(20), { 2: 3, 6: 4 }[file[25]]];
  const chunks = [];
  for (let at = 8; at < file.length; at += file.readUInt32BE(at) + 12) {
    if (file.toString("latin1", at + 4, at + 8) === "IDAT")
      chunks.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  }
  const rows = inflateSync(Buffer.concat(chunks));
  const stride = width * channels + 1;
  for (let y = 0; y < height; y++) {
    const predict = PREDICTORS[rows[y * stride]];
    for (let i = 1, at = y * stride + 1; i < stride; i++, at++) {
      const [hasLeft, hasUp] = [i > channels, y > 0];
      rows[at] += predict(
        hasLeft ? rows[at - channels] : 0,
        hasUp ? rows[at - stride] : 0,
        hasLeft && hasUp ? rows[at - stride - channels] : 0,
      );
    }
  }
  const offset = (x, y) => Math.floor(y) * stride + 1 + Math.floor(x) * channels;
  return {
    width,
    height,
    /** As "ff0000". */
    at: (x, y) => rows.toString("hex", offset(x, y), offset(x, y) + 3),
    /** How many pixels have a colour. */
    count(hex) {
      const colour = Number.parseInt(hex, 16);
      let count = 0;
      for (let y = 0; y < height; y++)
        for (let x = 0; x < width; x++) count += rows.readUIntBE(offset(x, y), 3) === colour;
      return count;
    },
  };
}

const PREDICTORS = [() => 0, (left) => left, (_, up) => up, (left, up) => (left + up) >> 1, paeth];

function paeth(left, up, corner) {
  const [a, b, c] = [Math.abs(up - corner), Math.abs(left - corner), Math.abs(left + up - 2 * corner)];
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

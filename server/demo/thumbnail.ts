import { createHash } from 'node:crypto';

/** A landscape in colours that follow from the key, marked as a sample. No text of a report goes into it. */
export function drawSampleThumbnail(assetKey: string): string {
  const bytes = createHash('sha256').update(assetKey).digest();
  const pick = (index: number, least: number, most: number) =>
    least + Math.round((bytes.readUInt8(index) / 255) * (most - least));
  const colour = (turn: number, lightness: number) => `hsl(${pick(0, 0, 359) + turn},45%,${lightness}%)`;
  const hill = (index: number, top: number, lightness: number) => {
    const [left, first, second, right] = [0, 1, 2, 3].map((step) => top + pick(index + step, -28, 28));
    return `<path d="M0 ${left}C110 ${first} 210 ${second} 320 ${right}V180H0z" fill="${colour(20, lightness)}"/>`;
  };
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 180" width="640" height="360">',
    `<rect width="320" height="180" fill="${colour(0, 80)}"/>`,
    `<circle cx="${pick(1, 30, 290)}" cy="${pick(2, 26, 56)}" r="${pick(3, 12, 22)}" fill="${colour(150, 94)}"/>`,
    hill(4, 108, 58),
    hill(8, 144, 38),
    '<rect x="85" y="73" width="150" height="34" rx="17" fill-opacity=".6"/>',
    '<text x="160" y="96" fill="#fff" font-family="sans-serif" font-size="17" font-weight="600" text-anchor="middle">',
    '样例 SAMPLE</text></svg>',
  ].join('');
}

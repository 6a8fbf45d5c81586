const CHARACTER_WIDTH = 7;
const GAP = 8;

/** About how many pixels the longest label takes. A Chinese character is as wide as two others. */
export const longestOf = (labels: string[]): number =>
  Math.max(0, ...labels.map((label) => label.replace(/[\u2e80-\uffff]/g, '..').length)) * CHARACTER_WIDTH;

/** Of labels that lie `step` pixels apart, one in how many has room. */
export const labelEveryOf = (labels: string[], step: number): number => Math.ceil((longestOf(labels) + GAP) / step);

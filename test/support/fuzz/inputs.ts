import fc from 'fast-check';

/** Of two classes, which normalizing has to sort. */
export const MARKS = '\u0301\u0316';

/** What means something to one parser or another, and so is worth inserting and repeating. */
export const FRAGMENTS = [
  ...'"\'\\,;\t\n\r ()[]{}<>/.:=&?#%*|@-_0a\0',
  ...['\r\n', '""', '{},', '0,', '%00', '\\u0000', '\\ud800', 'null', '-1', '1e999', '9'.repeat(20), '__proto__'],
  ...['<a>', '<b><p>', '</p>', '<table>', '<td>', '<!--', '<![CDATA[', '&#0;', '&amp;', 'a ', 'a\n', 'a,'],
  ...[MARKS, '\u200b', '\ufeff', '\ufdfa', 'İ', '篮', '𠮷'],
];

const place = fc.nat({ max: 1_000_000 });
const insertion = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...FRAGMENTS).map((text) => Buffer.from(text)) },
  fc.uint8Array({ maxLength: 4 }),
);
const edit = fc.record({ at: place, cut: fc.oneof(fc.constant(0), fc.nat(8), fc.constant('same')), put: insertion });

function applyEdit(bytes, { at, cut, put }) {
  const start = at % (bytes.length + 1);
  // Overwriting keeps the offsets of a binary format in place.
  return Buffer.concat([bytes.subarray(0, start), put, bytes.subarray(start + (cut === 'same' ? put.length : cut))]);
}

/** A sample with a few places changed. */
export const mutationsOf = (samples) =>
  fc
    .tuple(fc.constantFrom(...samples), fc.noBias(fc.array(edit, { minLength: 1, maxLength: 4 })))
    .map(([sample, edits]) => edits.reduce(applyEdit, Buffer.from(sample)));

/** Mostly mutations, but also samples cut short, and noise. */
export const inputsLike = (samples) =>
  fc.oneof(
    { weight: 8, arbitrary: mutationsOf(samples) },
    fc
      .tuple(fc.constantFrom(...samples), place)
      .map(([sample, at]) => Buffer.from(sample).subarray(0, at % sample.length)),
    fc.array(insertion, { maxLength: 40 }).map((parts) => Buffer.concat(parts)),
  );

/** A sample with one fragment repeated at some place in it, to `size` bytes. */
export function stretch(sample, at, fragment, size) {
  const bytes = Buffer.from(sample);
  const start = at % (bytes.length + 1);
  const filling = fragment.repeat(Math.max(1, (size - bytes.length) / Buffer.byteLength(fragment)));
  return Buffer.concat([bytes.subarray(0, start), Buffer.from(filling), bytes.subarray(start)]);
}

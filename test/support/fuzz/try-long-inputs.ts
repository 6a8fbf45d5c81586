// A program, since only another process can stop a parser that does not return. It prints each input before trying it.
import { writeSync } from 'node:fs';
import fc from 'fast-check';
import { FRAGMENTS, MARKS, stretch } from './inputs.ts';
import { PARSERS, tryInput } from './parsers.ts';
import { FUZZ_SCALE, SEED } from './settings.ts';

// Read once, this takes a fraction of a second. Read once for each of its characters, it takes minutes.
const SIZE = 900_000;

/** Inputs that once took that long: the parser, the text of its first sample to stretch after, and the fragment. */
const ONCE_SLOW = [
  ['web pages', 'Title', MARKS],
  ['labels', 'csr', MARKS],
  ['legacy directions', 'owner', MARKS],
];

async function tryStretched(name, sample, at, fragment) {
  const parser = PARSERS[name];
  const before = `${Buffer.from(sample).subarray(0, at % (Buffer.byteLength(sample) + 1))}`.slice(-30);
  writeSync(1, `${name}: ${JSON.stringify(fragment)} repeated after ${JSON.stringify(before)}\n`);
  await tryInput(parser, stretch(sample, at, fragment, parser.maxBytes ?? SIZE));
}

for (const [name, text, fragment] of ONCE_SLOW) {
  const [sample] = PARSERS[name].samples;
  await tryStretched(name, sample, Buffer.from(sample).indexOf(text) + Buffer.byteLength(text), fragment);
}
for (const [index, [name, { samples }]] of Object.entries(PARSERS).entries()) {
  const inputs = fc.noBias(fc.tuple(fc.constantFrom(...samples), fc.nat(), fc.constantFrom(...FRAGMENTS)));
  for (const input of fc.sample(inputs, { seed: SEED + index, numRuns: 2 * FUZZ_SCALE }))
    await tryStretched(name, ...input);
}

/** How many times as many inputs to try as CI does. */
export const FUZZ_SCALE = Number(process.env.FUZZ_SCALE ?? 1);
export const SEED = Number(process.env.TEST_SEED ?? 1);

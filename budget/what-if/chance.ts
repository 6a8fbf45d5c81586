/** Up to this size a count is drawn exactly; beyond it the normal curve is close enough. */
const MOST_DRAWN_EXACTLY = 40;

/** Draws counts. The same seed gives the same ones, and it is cheap enough to ask for every replayed run. */
export function chanceOf(seed: string) {
  let state = 0;
  for (let index = 0; index < seed.length; index++) state = Math.imul(state ^ seed.charCodeAt(index), 0x01000193);

  function uniform(): number {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (((bits ^ (bits >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  }

  function around(mean: number, variance: number): number {
    const deviation = Math.sqrt(-2 * variance * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
    return Math.max(0, Math.round(mean + deviation));
  }

  return {
    binomial(trials: number, share: number): number {
      if (trials > MOST_DRAWN_EXACTLY) return Math.min(trials, around(trials * share, trials * share * (1 - share)));
      let hits = 0;
      for (let trial = 0; trial < trials; trial++) if (uniform() < share) hits++;
      return hits;
    },
    poisson(mean: number): number {
      if (mean > MOST_DRAWN_EXACTLY) return around(mean, mean);
      let events = 0;
      for (let time = -Math.log(uniform()); time < mean; time -= Math.log(uniform())) events++;
      return events;
    },
  };
}

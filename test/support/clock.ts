/** Noon in Singapore, well clear of midnight and of the 02:00 seal. */
export const START = '2026-03-10T12:00:00+08:00';

/** A clock that moves only when a test moves it. */
export function createClock(start = START) {
  let now = Date.parse(start);
  return {
    now: () => new Date(now),
    advance: (ms) => void (now += ms),
    set: (time) => void (now = new Date(time).getTime()),
  };
}

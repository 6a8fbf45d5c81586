import { median } from '../support/measure.ts';

const WARM_UPS = 3;
const REPEATS = 21;

/** The two servers take turns, so that a slow moment of the machine hits both. */
export async function inTurns(servers, timeOnce) {
  const times = servers.map(() => []);
  for (let turn = 0; turn < WARM_UPS + REPEATS; turn++) {
    for (const [index, server] of servers.entries()) times[index].push(await timeOnce(server, turn));
  }
  const [usual, tenfold] = times.map((all) => median(all.slice(WARM_UPS)));
  return { usual, tenfold };
}

/** A request is a path, or a path and the body to post. All are sent together, as a browser does. */
export const ask = (server, requests) =>
  Promise.all(
    requests.map((request) => (Array.isArray(request) ? server.ok('POST', ...request) : server.get(request))),
  );

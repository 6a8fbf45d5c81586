import { existsSync } from 'node:fs';
import { pino } from 'pino';
import { systemClock } from '../../../core/clock.ts';
import { openRender } from '../../../sampler/commands/open-render.ts';
import { DEFAULT_JUDGE_SETTINGS } from '../../../sampler/contracts/judgement.ts';
import { judgeDomain } from '../../../sampler/judge/index.ts';
import { openBareDownloader } from './bare-downloader.ts';
import { CORPUS } from './location.js';
import { serveCorpus } from './serve.ts';

const SITES_AT_ONCE = 4;

/** The manuals link to outside hosts, so the downloader is given the corpus and no way to anything else. */
export const confinedTo = ({ port }) => ({
  SAMPLER_DOWNLOADER_URL: '',
  DOWNLOADER_CONNECT_TO: `*.test:80=127.0.0.1:${port}`,
  DOWNLOADER_ALLOW: '127.0.0.1',
  DOWNLOADER_DNS: 'off',
  DOWNLOADER_HOST_BURST: '1000',
});

/** With default settings. `rendersAsked` is counted here, not by the judge, and `renders` has the replies by URL. */
async function judgeWith(downloader, domain) {
  let rendersAsked = 0;
  const renders = new Map();
  const render = (url, shouldRender) => {
    const reply = downloader.render(url, shouldRender);
    if (shouldRender) {
      rendersAsked += 1;
      renders.set(url, reply);
    }
    return reply;
  };
  const { judgement } = await judgeDomain(domain, {
    render,
    robots: null,
    settings: DEFAULT_JUDGE_SETTINGS,
    clock: systemClock,
  });
  return { ...judgement, rendersAsked, renders };
}

/** The corpus's server, with two downloaders in front of it: `ours`, and a `bare` one. */
export async function openCorpus(env = {}) {
  if (!existsSync(CORPUS)) throw new Error('Install the corpus first: node test/support/corpus/install.js');
  const logger = pino({ level: process.env.TEST_LOG_LEVEL ?? 'error' });
  const server = await serveCorpus();
  const downloaders = {};
  const close = () => Promise.all(Object.values(downloaders).map((one) => one.close())).finally(server.close);
  try {
    downloaders.ours = await openRender({ ...process.env, ...env, ...confinedTo(server) }, systemClock, logger);
    downloaders.bare = await openBareDownloader(server, downloaders.ours.render);
  } catch (error) {
    await close();
    throw error;
  }
  return {
    render: downloaders.ours.render,
    judge: (domain, downloader) => judgeWith(downloaders[downloader], domain),
    close,
  };
}

/** Maps the sites a few at a time, keeping their order. */
export async function inTurns(sites, work) {
  const results = [];
  const waiting = sites.entries();
  const takeTurns = async () => {
    for (const [index, site] of waiting) results[index] = await work(site);
  };
  await Promise.all(Array.from({ length: SITES_AT_ONCE }, takeTurns));
  return results;
}

// How often the judge is wrong on the corpus of test/support/corpus, beside two baselines on the same sites.
// A miss is a client-rendered or mixed site called ssr or unknown; a false alarm is a static site called anything else.
// Needs Chromium and `node test/support/corpus/install.js`. The labels are model-labelled.
import { inTurns, openCorpus } from '../test/support/corpus/open-corpus.ts';
import { SITES } from '../test/support/corpus/sites.ts';
import { inspectHomePage } from './support/baselines.ts';
import { machine } from './support/measure.ts';

const corpus = await openCorpus();
const results = await inTurns(SITES, async (site) => {
  const judged = {};
  for (const downloader of ['ours', 'bare']) {
    const { verdict, reason_code, rendersAsked } = await corpus.judge(site.domain, downloader);
    console.error(`${site.domain} (${site.label}), ${downloader}: ${verdict}, ${reason_code}, ${rendersAsked} renders`);
    judged[downloader] = { verdict, rendersAsked };
  }
  return { ...site, ...judged, ...(await inspectHomePage(site.host ?? site.domain, corpus.render)) };
}).finally(corpus.close);

const staticSites = results.filter(({ label }) => label === 'ssr');
const scriptedSites = results.filter(({ label }) => label !== 'ssr');
const errorsOf = (verdictOf) => ({
  missed: scriptedSites.filter((site) => ['ssr', 'unknown'].includes(verdictOf(site))),
  alarms: staticSites.filter((site) => verdictOf(site) !== 'ssr'),
});

const shorterThan = (limit) => (site) => (site.lengthRatio < limit ? 'csr' : 'ssr');
// The baseline gets what the judge does not: the limit that suits these very sites best.
const bestLimit = Array.from({ length: 100 }, (_, index) => (index + 1) / 100)
  .map((limit) => ({ limit, ...errorsOf(shorterThan(limit)) }))
  .filter(({ alarms }) => alarms.length <= staticSites.length / 10)
  .sort((a, b) => a.missed.length - b.missed.length || a.alarms.length - b.alarms.length)[0].limit;

const judgeWith = (downloader) => [
  (site) => site[downloader].verdict,
  results.reduce((sum, site) => sum + site[downloader].rendersAsked, 0) / results.length,
];
const METHODS = [
  ['judge, with our downloader', ...judgeWith('ours')],
  ["judge, with only the contract's fields", ...judgeWith('bare')],
  ['home-page length ratio under 0.5', shorterThan(0.5), 1],
  [`the same under ${bestLimit}, the best in hindsight`, shorterThan(bestLimit), 1],
  ['framework markers on the home page', (site) => (site.hasMarker ? 'csr' : 'ssr'), 0],
].map(([method, verdictOf, renders]) => ({ method, renders, ...errorsOf(verdictOf) }));

const rate = (part, whole) => `${part.length} of ${whole.length} (${Math.round((100 * part.length) / whole.length)}%)`;
const names = (sites) => sites.map(({ domain }) => domain).join(', ') || 'none';
console.log(`${results.length} model-labelled sites; ${machine()}`);
console.table(
  METHODS.map(({ method, missed, alarms, renders }) => ({
    method,
    missed: rate(missed, scriptedSites),
    'false alarms': rate(alarms, staticSites),
    'renders a domain': Number(renders.toFixed(1)),
  })),
);
for (const { method, missed, alarms } of METHODS) {
  console.log(`${method}\n  missed: ${names(missed)}\n  false alarms: ${names(alarms)}`);
}

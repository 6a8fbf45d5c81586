// A month of made-up but lifelike crawling, sent through the API. The service's clock ends where it began.
import fc from 'fast-check';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { publishedPackage } from './packages.ts';
import { ndjson, report } from './reports.ts';

const SPORTS = [
  {
    name: 'NBA 与 CBA 篮球集锦',
    categories: ['球类', '团体球类', '篮球'],
    words: ['dunk', '绝杀', 'buzzer beater', '三分球'],
    richness: 1,
  },
  {
    name: 'Football goals worldwide',
    categories: ['球类', '团体球类', '足球'],
    words: ['free kick', '世界波', 'bicycle kick', 'saves'],
    richness: 0.9,
  },
  {
    name: '羽毛球教学与比赛',
    categories: ['球类', '持拍球类', '羽毛球'],
    words: ['杀球', 'smash', '网前', 'long rally'],
    richness: 0.5,
  },
  {
    name: 'Surf and open water',
    categories: ['户外', '水上', '冲浪'],
    words: ['big wave', 'barrel', '冲浪', 'wipeout'],
    richness: 0.4,
  },
  {
    name: '冰壶（试运行）',
    categories: ['冰雪', '冰上', '冰壶'],
    words: ['curling', '冰壶', 'takeout', 'draw shot'],
    richness: 0.02,
  },
];
const PLATFORMS = ['youtube', 'tiktok', 'instagram'];
const RULES = [
  ['blacklist', 'BLACKLISTED_WORD'],
  ['game', 'VIDEO_GAME'],
  ['quality', 'LOW_RESOLUTION'],
  ['popularity', 'TOO_FEW_VIEWS'],
];
const URL_OF = {
  youtube: (video) => `https://www.youtube.com/watch?v=v${String(video).padStart(10, '0')}`,
  tiktok: (video) => `https://www.tiktok.com/@sample_q7/video/${7391846205570000000n + BigInt(video)}`,
  instagram: (video) => `https://www.instagram.com/reel/C${String(video).padStart(10, '0')}/`,
};

function createCrawler() {
  const draws = fc.sample(fc.nat(999_999), { seed: 7, numRuns: 10_007, unbiased: true });
  let drawn = 0;
  let lastVideo = 1000;
  const random = () => draws[drawn++ % draws.length] / 1_000_000;

  function stepsOf(at, richness) {
    const step = (stage, reason_code, more) => ({
      stage,
      result: reason_code ? 'reject' : 'pass',
      reason_code,
      processed_at: new Date(at).toISOString(),
      ...more,
    });
    if (random() < 0.2) return [step('canonicalized', 'ALREADY_WRITTEN')];
    const steps = [step('canonicalized')];
    for (const [rule_id, reason] of RULES) {
      const isRejected = random() < 0.62 - 0.54 * Math.sqrt(richness) + (richness < 0.1 ? 0.15 : 0);
      steps.push(step('business_passed', isRejected ? reason : undefined, { rule_id, rule_version: '1' }));
      if (isRejected) return steps;
    }
    return random() < 0.06
      ? [...steps, step('downloaded', 'HTTP_403')]
      : [...steps, step('downloaded'), step('asset_written')];
  }

  return function crawl(source, { words, richness }, at) {
    if (random() < 0.04) return report(source, at, { status: 'failed', error_code: 'NETWORK_ERROR' });
    const candidates = Array.from({ length: Math.floor(8 + 50 * random()) }, (_, index) => {
      const video = random() < 0.1 ? lastVideo - Math.floor(150 * random()) : ++lastVideo;
      return {
        candidate_id: `c${index}`,
        url: URL_OF[source.platform](video),
        title: `Top ${5 + (video % 20)} ${words[video % words.length]} moments · 第 ${video % 90} 期`,
        author: `Sample channel ${video % 12}`,
        published_at: new Date(at - (video % 40) * DAY).toISOString(),
        steps: stepsOf(at + MINUTE, richness),
      };
    });
    return report(source, at, { candidates });
  };
}

function publish(service, { name, categories, words }, number) {
  const queries = words.flatMap((word, index) =>
    ['highlights 2026', '集锦'].map((suffix, kind) => ({
      text: `${word} ${suffix}`,
      platform: PLATFORMS[(index + kind) % 3],
      period: [1, 3, 7, 14][(index + kind) % 4],
      priority: index === 0 ? 'high' : 'normal',
      categories,
    })),
  );
  const accounts = [
    { url: `https://www.youtube.com/@sample_club_${number}`, name: `${categories[2]}官方频道`, period: 3, categories },
    {
      url: `https://www.tiktok.com/@sample_clips_${number}`,
      name: `${words[0]} clips`,
      platform: 'tiktok',
      categories,
    },
  ];
  return publishedPackage(service, { name, queries, accounts });
}

/**
 * Five packages, richest first; the last needs attention. Today's runs were leased and moved periods, earlier days
 * are revised, the fourth package has a counts-only run, and each queue holds a report.
 */
export async function seedRealistic(service, { now = service.clock.now().getTime(), days = 9 } = {}) {
  const crawl = createCrawler();
  const packs = [];
  for (const [number, sport] of SPORTS.entries()) packs.push({ ...(await publish(service, sport, number)), sport });

  const history = packs.flatMap(({ sources, sport }) =>
    sources.flatMap((source, index) =>
      Array.from({ length: days }, (_, day) => day + 1)
        .filter((daysAgo) => (daysAgo + index) % 3 === 0)
        .map((daysAgo) => crawl(source, sport, now - daysAgo * DAY - index * 20 * MINUTE)),
    ),
  );
  await service.ok('POST', '/backfills?reason=History from the old crawler', ndjson(history));

  const { items: tasks } = await service.ok('POST', '/worker/tasks:lease', { worker_id: 'crawler-1', limit: 1000 });
  const ours = tasks.flatMap((task) =>
    packs.filter(({ id }) => id === task.package_id).map(({ sport }) => ({ task, sport })),
  );
  const today = ours
    .filter((_, index) => index % 5 < 3)
    .map(({ task, sport }, index) => crawl(task, sport, now - (index % 11) * HOUR - 5 * MINUTE));
  const odd = [
    report(packs[3].sources[0], now - 2 * DAY, { counts: { candidate_count: 40, asset_write_count: 9 } }),
    report(packs[0].sources[0], now, { counts: { candidate_count: 3, asset_write_count: 5 } }),
    report({ source_type: 'query', source_id: 'legacy-query-17' }, now),
  ];
  await service.ok('POST', '/worker/reports', ndjson([...today, ...odd]));
  await service.sync();
  return packs;
}

// What the simulated platforms answer. Pure: the same world, task and time give the same answer.
import type { VideoFacts } from '../../core/business-rules/video-facts.ts';
import { toBusinessTime } from '../../core/calendar.ts';
import { DAY } from '../../core/clock.ts';
import type { LeasedTask } from '../../core/contracts/tasks.ts';
import { sampleVideoUrl } from '../../core/platforms/index.ts';
import type { DemoState } from './state.ts';
import { FLAWS, OUTAGE, SAMPLE_SOURCES, steady, type Flaw, type SampleSource } from './story.ts';
import { between, latestUploads, pick, randomOf, type Upload } from './supply.ts';

export type World = Pick<DemoState, 'seed' | 'total_days' | 'requested_at'>;
export type Listing = { videos: VideoFacts[]; errorCode?: never } | { errorCode: string };

const LISTED_DAYS = 30;
// A source without videos of its own shows them this much later, so the other source has them first.
const ECHO_DELAY_DAYS = 2;
const SHARES = { failedListings: 0.05, repeats: 0.015, playlists: 0.01, eachFlaw: 0.035, ownFlaw: 0.97 };
const ENDINGS = {
  en: ['top 10', 'full replay', 'in slow motion', 'from the stands', 'best of the week', 'explained'],
  zh: ['十佳', '全场回放', '慢动作', '现场视角', '本周最佳', '解析'],
} as const;
const CHINESE_AUTHORS = ['球场边', '体育老张', '慢镜头', '运动日记', '赛事速递', '教练小林', '看台之声', '周末球友'];
const BLURBS = {
  en: ['Filmed from the sideline.', 'The moments that decided it.', 'With commentary and replays.'],
  zh: ['场边实拍，原声收录。', '决定胜负的几个瞬间。', '附解说和慢动作回放。'],
} as const;

export const dayAt = (world: World, time: number): number => (time - Date.parse(world.requested_at)) / DAY;
export const timeAt = (world: World, day: number): number => Date.parse(world.requested_at) + Math.round(day * DAY);

/** One that an operator added to a sample package gets a modest supply. */
export function sourceOf({ source_type, platform, query_text, account_url }: LeasedTask): SampleSource {
  const target = query_text ?? account_url ?? '';
  const known = SAMPLE_SOURCES.find((source) => source.platform === platform && source.target === target);
  return (
    known ?? { source_type, platform, target, label: query_text ?? 'Sample account', period: 1, supply: steady(5) }
  );
}

export function listSource(world: World, task: LeasedTask, time: number): Listing {
  const source = sourceOf(task);
  const day = dayAt(world, time);
  const random = randomOf(world.seed, 'listing', source.platform, source.target, day);
  if (day >= (source.goneFrom ?? Infinity)) return { errorCode: 'NOT_FOUND' };
  if (day >= (source.brokenFrom ?? Infinity) && day < 0) return { errorCode: 'CRAWLER_ERROR' };
  if (source.platform === OUTAGE.platform && day >= OUTAGE.from && day < OUTAGE.to)
    return { errorCode: 'NETWORK_ERROR' };
  if (random() < SHARES.failedListings)
    return { errorCode: pick(random, ['TIMEOUT', 'TIMEOUT', 'INCOMPLETE_LISTING', 'VIDEOS_REFUSED']) };

  const limit = task.rules.listing_limit;
  const own = uploadsOf(world, source, { from: day - LISTED_DAYS, to: day }, limit);
  const videos = [...own, ...sharedUploads(world, source, day, limit)]
    .sort((a, b) => b.at - a.at)
    .slice(0, limit)
    .flatMap((upload) => {
      const facts = factsOf(world, upload);
      if (source.source_type === 'account') return [{ ...facts, ...authorOf(source.label) }];
      if (random() < SHARES.repeats) return [facts, facts];
      return random() < SHARES.playlists
        ? [{ url: 'sample:playlist', title: `${source.label} playlist` }, facts]
        : [facts];
    });
  return { videos: videos.slice(0, limit) };
}

type SourceUpload = Upload & { source: SampleSource };

function uploadsOf(
  world: World,
  source: SampleSource,
  days: { from: number; to: number },
  limit: number,
): SourceUpload[] {
  if (!source.supply) return [];
  const feed = { seed: `${world.seed}/${source.platform}/${source.target}`, supply: source.supply };
  return latestUploads(feed, days, limit).map((upload) => ({ ...upload, source }));
}

function sharedUploads(world: World, source: SampleSource, day: number, limit: number): SourceUpload[] {
  const { overlaps, supply, target } = source;
  const other = overlaps && SAMPLE_SOURCES.find(({ label }) => label === overlaps.label);
  if (!other) return [];
  const days = { from: Math.max(day - LISTED_DAYS, 1 - world.total_days), to: supply ? day : day - ECHO_DELAY_DAYS };
  return uploadsOf(world, other, days, limit).filter(({ id }) => randomOf(id, target)() < overlaps.share);
}

const authorOf = (author: string, handle = author) => ({
  author,
  author_id: `@${handle.toLowerCase().replaceAll(' ', '_')}`,
});

const creatorOf = (number: number, language: 'en' | 'zh') =>
  language === 'zh'
    ? authorOf(`样例·${CHINESE_AUTHORS[number % CHINESE_AUTHORS.length]} ${number}`, `Sample zh ${number}`)
    : authorOf(`Sample Creator ${number}`);

function factsOf(world: World, { id, at, source }: SourceUpload): VideoFacts {
  const random = randomOf(id);
  const serial = Math.floor(random() * 36 ** 7);
  const draw = random();
  const flaw: Flaw | undefined =
    source.flaw && random() < SHARES.ownFlaw ? source.flaw : FLAWS[Math.floor(draw / SHARES.eachFlaw)];
  const language = /\p{Script=Han}/u.test(source.label) ? 'zh' : 'en';
  const telltale = { spam: { en: ' | betting tips', zh: ' | 加群' }, game: { en: ' | gameplay', zh: ' | 游戏实况' } };
  const suffix = flaw === 'spam' || flaw === 'game' ? telltale[flaw][language] : '';
  const views = flaw === 'unwatched' ? between(random, 5, 900) : Math.round(1000 * 520 ** random());
  // These have draws of their own, so that changing them changes no video's fate.
  const detail = randomOf(id, 'detail');
  const short = flaw === 'blurred' ? 360 : pick(detail, [720, 1080, 1080, 1080, 1440, 2160]);
  const long = (short * 16) / 9;
  const isUpright = source.platform !== 'youtube';
  return {
    url: sampleVideoUrl(source.platform, serial),
    title: `${source.label} · ${pick(random, ENDINGS[language])} #${between(random, 1, 999)}${suffix}`,
    description: `${pick(detail, BLURBS[language])} ${language === 'zh' ? '（样例数据）' : '(Sample data)'}`,
    ...(source.source_type === 'account' ? authorOf(source.label) : creatorOf(between(random, 1, 60), language)),
    published_at: toBusinessTime(timeAt(world, at)),
    duration_seconds: between(random, 15, isUpright ? 90 : 900),
    width: isUpright ? short : long,
    height: isUpright ? long : short,
    view_count: views,
    like_count: Math.round(views * random() * 0.08),
    language: flaw === 'foreign' ? 'es' : language,
    categories: ['Sports'],
    tags: source.source_type === 'query' ? source.label.split(' ').filter((word) => /\w{4}|[^ -~]/.test(word)) : [],
    availability: flaw === 'restricted' ? 'subscriber_only' : 'public',
    age_limit: 0,
    is_live: false,
  };
}

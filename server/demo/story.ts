// The terms in which the story is written. Days count from the moment of loading, so history is negative.
import type { PackageRuleChanges } from '../../core/package-rules.ts';
import { sampleAccountUrl } from '../../core/platforms/index.ts';
import type { Platform, Priority, SchedulePeriod, SourceType } from '../../core/vocabulary.ts';
import type { Supply } from './supply.ts';

/** What a business rule may hold against a video. */
export const FLAWS = ['spam', 'game', 'blurred', 'unwatched', 'foreign', 'restricted'] as const;
export type Flaw = (typeof FLAWS)[number];

export interface SampleSource {
  source_type: SourceType;
  platform: Platform;
  /** A Query's text, or an account's address. */
  target: string;
  label: string;
  period: SchedulePeriod;
  /** Null for one that has no videos of its own. */
  supply: Supply | null;
  priority?: Priority;
  /** It also lists this share of the videos of another source, named by its label. */
  overlaps?: { label: string; share: number };
  /** Nearly all of its videos have this flaw. */
  flaw?: Flaw;
  /** From this day on it cannot be found. */
  goneFrom?: number;
  /** From this day until the loading, the crawler cannot read its listing. */
  brokenFrom?: number;
}

export interface SamplePackage {
  name: string;
  description: string;
  sports: { categories: [string, string, string]; sources: SampleSource[] }[];
  laterEdit?: { day: number; rules: PackageRuleChanges };
}

type Extras = Pick<SampleSource, 'priority' | 'overlaps' | 'flaw' | 'goneFrom' | 'brokenFrom'>;

export const query = (
  platform: Platform,
  text: string,
  period: SchedulePeriod,
  supply: Supply | null,
  extras?: Extras,
): SampleSource => ({ source_type: 'query', platform, target: text, label: text, period, supply, ...extras });

export const account = (
  platform: Platform,
  name: string,
  period: SchedulePeriod,
  supply: Supply | null,
  extras?: Extras,
): SampleSource => ({
  source_type: 'account',
  platform,
  target: sampleAccountUrl(platform, name.toLowerCase().replaceAll(' ', '_')),
  label: `Sample ${name}`,
  period,
  supply,
  ...extras,
});

export const steady = (perDay: number): Supply => ({ shape: 'steady', perDay });

export const bursty = (perDay: number, burstPerDay: number): Supply => ({
  shape: 'bursty',
  perDay,
  burstPerDay,
  everyDays: 6,
});

export const seasonal = (perDay: number, cycleDays: number, peakDay: number): Supply => ({
  shape: 'seasonal',
  perDay,
  lowPerDay: perDay / 50,
  cycleDays,
  peakDay,
});

const BALL = '球类 Ball';
const TEAM = '团队 Team';
const RACKET = '持拍 Racket';

const BALL_SPORTS: SamplePackage[] = [
  {
    name: '篮球 Basketball',
    description:
      '产量最高的策略包，有的 Query 每天都列满上限。The richest package: some Queries fill their listing every day.',
    sports: [
      {
        categories: [BALL, TEAM, '篮球 Basketball'],
        sources: [
          query('youtube', 'basketball highlights', 3, steady(70), { priority: 'high' }),
          query('youtube', '篮球 扣篮集锦', 5, steady(24), { priority: 'high' }),
          query('tiktok', 'basketball crossover', 7, steady(16)),
          query('youtube', '篮球 扣篮 合集', 3, null, { overlaps: { label: '篮球 扣篮集锦', share: 0.6 } }),
          query('youtube', 'basketball career mode', 1, steady(18), { flaw: 'game' }),
          query('tiktok', '篮球 绝杀', 3, bursty(3, 30)),
          query('youtube', '篮球 罚球 教学', 1, steady(0.3), { priority: 'low' }),
          query('youtube', 'top sports plays', 1, steady(12), { brokenFrom: -2.5 }),
          account('youtube', 'Hoops Daily', 3, steady(4), { overlaps: { label: 'top sports plays', share: 0.3 } }),
          account('instagram', 'Court Vision', 7, steady(6)),
        ],
      },
      {
        categories: [BALL, TEAM, '三人篮球 3x3'],
        sources: [
          query('instagram', '3x3 streetball', 3, steady(4)),
          query('tiktok', '村BA 比赛', 1, seasonal(25, 60, -28)),
          account('tiktok', 'Half Court', 3, steady(0.2)),
          account('instagram', 'Empty Gym', 5, null),
        ],
      },
    ],
  },
  {
    name: '足球 Football',
    description:
      '产量随每周的比赛日起伏，其中一个账号已失效。Supply follows the weekly match day, and one account has vanished.',
    sports: [
      {
        categories: [BALL, TEAM, '足球 Football'],
        sources: [
          query('youtube', 'football goals of the week', 3, seasonal(60, 7, -2), { priority: 'high' }),
          query('tiktok', '足球 过人', 3, steady(60)),
          query('youtube', '足球 任意球', 7, steady(9), {
            overlaps: { label: 'football goals of the week', share: 0.3 },
          }),
          query('instagram', 'goalkeeper saves', 5, steady(22)),
          query('instagram', 'best goalkeeper saves', 1, null, { overlaps: { label: 'goalkeeper saves', share: 0.7 } }),
          query('youtube', 'golazos de fútbol', 1, steady(15), { flaw: 'foreign' }),
          query('youtube', 'top sports plays', 3, steady(12)),
          query('youtube', '世界杯 经典进球', 0, steady(5)),
          account('youtube', 'Matchday', 1, seasonal(24, 7, -2)),
          account('tiktok', 'Touchline', 1, steady(22), { goneFrom: -9 }),
        ],
      },
      {
        categories: [BALL, TEAM, '五人制足球 Futsal'],
        sources: [query('youtube', 'futsal skills', 3, steady(3)), query('tiktok', '五人制 战术', 1, steady(0.1))],
      },
    ],
  },
  {
    name: '持拍 Racket sports',
    description: '赛事期间产量激增，周期随之升降。Tournaments bring bursts, and periods follow them up and down.',
    sports: [
      {
        categories: [BALL, RACKET, '网球 Tennis'],
        sources: [
          query('youtube', 'tennis best rallies', 7, bursty(6, 45)),
          query('instagram', '网球 发球 慢动作', 3, steady(3)),
          account('youtube', 'Baseline', 3, bursty(1, 18), { overlaps: { label: 'tennis best rallies', share: 0.4 } }),
        ],
      },
      {
        categories: [BALL, RACKET, '羽毛球 Badminton'],
        sources: [
          query('tiktok', '羽毛球 杀球', 5, steady(25), { priority: 'high' }),
          query('youtube', 'badminton doubles', 3, steady(8)),
          query('youtube', '羽毛球 老录像', 1, steady(9), { flaw: 'blurred' }),
          account('instagram', 'Shuttle Club', 1, steady(0.5)),
        ],
      },
      {
        categories: [BALL, RACKET, '乒乓球 Table tennis'],
        sources: [
          query('youtube', '乒乓球 神仙球', 3, bursty(9, 40)),
          query('tiktok', 'table tennis trick shots', 14, steady(5)),
          account('tiktok', 'Topspin', 3, steady(3)),
        ],
      },
    ],
  },
];

const OUTDOOR = '户外 Outdoor';
const COMBAT = '格斗 Combat';

const OTHER_SPORTS: SamplePackage[] = [
  {
    name: '雪与浪 Snow and surf',
    description:
      '换季：滑雪抓取单元在加速，冲浪抓取单元在放缓。The season turns: ski sources speed up while surf sources slow down.',
    sports: [
      {
        categories: [OUTDOOR, '冰雪 Snow', '滑雪 Skiing'],
        sources: [
          query('youtube', 'freeride skiing', 3, seasonal(34, 70, 2), { priority: 'high' }),
          query('tiktok', '单板 刻滑', 3, seasonal(28, 70, 0)),
          query('instagram', '滑雪 公园 跳台', 5, seasonal(14, 70, 4)),
          account('youtube', 'Powder Days', 3, seasonal(6, 70, 0), {
            overlaps: { label: 'freeride skiing', share: 0.3 },
          }),
        ],
      },
      {
        categories: [OUTDOOR, '水上 Water', '冲浪 Surfing'],
        sources: [
          query('youtube', 'big wave surfing', 1, seasonal(26, 60, -32)),
          query('instagram', '冲浪 长板', 1, seasonal(14, 60, -34)),
          account('tiktok', 'Point Break', 1, seasonal(10, 60, -30)),
        ],
      },
      {
        categories: [OUTDOOR, '水上 Water', '皮划艇 Kayaking'],
        sources: [
          query('youtube', 'whitewater kayaking', 3, steady(4)),
          query('tiktok', '皮划艇 激流', 3, steady(0.1)),
        ],
      },
    ],
  },
  {
    name: '耐力 Endurance',
    description:
      '产量平稳，几个贫瘠的抓取单元已降到最慢。Steady supply, with a few barren sources near the slow end of the ladder.',
    sports: [
      {
        categories: [OUTDOOR, '耐力 Endurance', '跑步 Running'],
        sources: [
          query('youtube', 'marathon finish', 3, bursty(7, 35)),
          query('tiktok', '越野跑', 5, steady(21)),
          query('tiktok', '越野跑 比赛', 3, null, { overlaps: { label: '越野跑', share: 0.5 } }),
          query('instagram', '晨跑 打卡', 1, steady(20), { flaw: 'unwatched' }),
          query('youtube', 'race walking technique', 1, steady(0.1), { priority: 'low' }),
          account('instagram', 'Negative Split', 3, steady(4)),
        ],
      },
      {
        categories: [OUTDOOR, '耐力 Endurance', '骑行 Cycling'],
        sources: [
          query('youtube', 'downhill mountain bike', 7, steady(13)),
          query('youtube', '公路车 冲刺', 3, steady(4), { overlaps: { label: 'top sports plays', share: 0.2 } }),
          account('youtube', 'Chainring', 1, steady(8)),
          account('tiktok', 'Velodrome', 7, steady(0.05)),
        ],
      },
    ],
  },
  {
    name: '格斗 Combat sports',
    description:
      '最新版本把最低播放量提高到 50 万，此后几乎没有视频入库。Its last version raised the fewest views to 500,000, and hardly a video has passed since.',
    // At any hour, this is after the week that the overview compares with, and before its last 7 days.
    laterEdit: { day: -7, rules: { business_rules: { popularity: { min_views: 500_000 } } } },
    sports: [
      {
        categories: [COMBAT, '站立 Striking', '拳击 Boxing'],
        sources: [
          query('youtube', 'boxing knockouts', 1, steady(22), { priority: 'high' }),
          query('tiktok', '拳击 实战', 3, steady(14)),
          query('youtube', 'boxing live stream free', 1, steady(10), { flaw: 'spam' }),
          account('instagram', 'Southpaw', 1, steady(8)),
        ],
      },
      {
        categories: [COMBAT, '摔投 Grappling', '柔道 Judo'],
        sources: [
          query('youtube', '柔道 一本', 3, steady(10)),
          query('instagram', 'judo throws', 3, bursty(5, 25)),
          account('youtube', 'Tatami', 3, steady(3)),
        ],
      },
    ],
  },
];

export const SAMPLE_PACKAGES = [...BALL_SPORTS, ...OTHER_SPORTS];

export const SAMPLE_SOURCES = SAMPLE_PACKAGES.flatMap(({ sports }) => sports.flatMap(({ sources }) => sources));

export const SAMPLE_RULES: PackageRuleChanges = {
  listing_limit: 40,
  business_rules: {
    blacklist: { enabled: true, words: ['betting tips', '加群'] },
    game_exclusion: { enabled: true },
    quality: { enabled: true, min_resolution: 720 },
    popularity: { enabled: true, min_views: 1000 },
    language: { enabled: true, languages: ['zh', 'en'] },
    access: { enabled: true },
  },
};

/** In these days no TikTok listing gets through. */
export const OUTAGE = { platform: 'tiktok', from: -5.4, to: -5 } as const;

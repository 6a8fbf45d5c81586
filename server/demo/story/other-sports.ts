import { account, bursty, query, seasonal, steady, type SamplePackage } from './cast.ts';

const OUTDOOR = '户外 Outdoor';
const COMBAT = '格斗 Combat';

export const OTHER_SPORTS: SamplePackage[] = [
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
    laterEdit: { day: -9, rules: { business_rules: { popularity: { min_views: 500_000 } } } },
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

import { account, bursty, query, seasonal, steady, type SamplePackage } from './cast.ts';

const BALL = '球类 Ball';
const TEAM = '团队 Team';
const RACKET = '持拍 Racket';

export const BALL_SPORTS: SamplePackage[] = [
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
          query('youtube', 'top sports plays', 1, steady(12)),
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

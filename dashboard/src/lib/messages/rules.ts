import { RULE_NAMES } from '../../../../core/business-rules/names.ts';
import type { RuleReason } from '../../../../core/business-rules/vocabulary.ts';
import { defineMessages } from '../i18n/define-messages.ts';
import { wordFor } from '../i18n/word-for.ts';
import { runErrorName } from './runs.ts';

export const ruleNames = defineMessages(RULE_NAMES);

const ruleReasons = defineMessages({
  RULE_MET: { zh: '符合规则', en: 'Meets the rule' },
  NO_RULES_ENABLED: { zh: '未启用业务规则', en: 'No business rule is on' },
  BLACKLISTED: { zh: '命中黑名单', en: 'On the blacklist' },
  GAME_CONTENT: { zh: '游戏内容', en: 'Video game content' },
  LOW_RESOLUTION: { zh: '分辨率过低', en: 'Resolution too low' },
  TOO_SHORT: { zh: '时长过短', en: 'Too short' },
  TOO_LONG: { zh: '时长过长', en: 'Too long' },
  TOO_FEW_VIEWS: { zh: '播放量不足', en: 'Too few views' },
  TOO_FEW_LIKES: { zh: '点赞数不足', en: 'Too few likes' },
  OTHER_LANGUAGE: { zh: '语言不符', en: 'Another language' },
  TOO_OLD: { zh: '发布年份过早', en: 'Published too early' },
  TOO_NEW: { zh: '发布年份过晚', en: 'Published too late' },
  RESTRICTED_ACCESS: { zh: '访问受限', en: 'Restricted access' },
  AGE_RESTRICTED: { zh: '有年龄限制', en: 'Age-restricted' },
  LIVE_STREAM: { zh: '直播中或尚未开播', en: 'Live or yet to start' },
  TEXT_UNKNOWN: { zh: '待检查的文本未知', en: 'Searched text unknown' },
  RESOLUTION_UNKNOWN: { zh: '分辨率未知', en: 'Resolution unknown' },
  DURATION_UNKNOWN: { zh: '时长未知', en: 'Duration unknown' },
  VIEWS_UNKNOWN: { zh: '播放量未知', en: 'Views unknown' },
  LIKES_UNKNOWN: { zh: '点赞数未知', en: 'Likes unknown' },
  LANGUAGE_UNKNOWN: { zh: '语言未知', en: 'Language unknown' },
  YEAR_UNKNOWN: { zh: '发布年份未知', en: 'Year unknown' },
  ACCESS_UNKNOWN: { zh: '访问状态未知', en: 'Access unknown' },
}) satisfies Record<RuleReason, () => string>;

const workerReasons = defineMessages({
  NO_CONTENT_URL: { zh: '不是视频链接', en: 'Not a video’s address' },
  DUPLICATE_IN_RUN: { zh: '本次运行内重复', en: 'Repeated in this run' },
  ALREADY_WRITTEN: { zh: '此前已写库', en: 'Written before' },
  BLOCKED: { zh: '已屏蔽', en: 'Blocked' },
  ALREADY_STORED: { zh: '文件已存在', en: 'Already stored' },
  METADATA_ONLY: { zh: '仅保存元数据', en: 'Metadata only' },
});

const stepReasons = { ...ruleReasons, ...workerReasons };

/** Crawlers may send ids and codes of their own, which show as they are. */
export const ruleName = (id: string): string => wordFor(ruleNames, id);
export const reasonName = (code: string): string =>
  Object.hasOwn(stepReasons, code) ? wordFor(stepReasons, code) : runErrorName(code);

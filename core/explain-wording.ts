// What an explanation says in words, for the Explain page and for digests.
import { RULE_NAMES } from './business-rules/names.ts';
import type { Cause, ExplainPart, Explanation, Measured } from './contracts/explain.ts';
import { LANGUAGE_TAGS, translate, type Language, type Translations } from './language.ts';

type Subject = Pick<ExplainPart, 'cause' | 'rule_id'>;
type Movement = Pick<ExplainPart, 'cause' | 'before' | 'now'>;
type Wording = Record<'name' | 'measured', Translations>;

const CAUSES: Record<Cause, Wording> = {
  runs: {
    name: { zh: '运行次数', en: 'Number of runs' },
    measured: { zh: '运行了 {now} 次', en: 'There {count, plural, one {was {now} run} other {were {now} runs}}' },
  },
  fetched: {
    name: { zh: '单次抓回量', en: 'Videos fetched a run' },
    measured: { zh: '平均每次运行抓回 {now} 条视频', en: 'A run fetched {now} videos on average' },
  },
  canonicalized: {
    name: { zh: '规范化去重', en: 'Repeats and non-videos' },
    measured: {
      zh: '抓回的内容中，{now} 是未重复的视频',
      en: '{now} of what was fetched was a video and no repeat',
    },
  },
  rule: {
    name: { zh: '“{rule}”规则', en: 'Rule “{rule}”' },
    measured: {
      zh: '到达“{rule}”规则的视频有 {now} 通过',
      en: 'The rule “{rule}” passed {now} of the videos that reached it',
    },
  },
  download: {
    name: { zh: '下载', en: 'Downloads' },
    measured: {
      zh: '通过业务规则的视频有 {now} 下载成功',
      en: '{now} of the videos that passed the rules were downloaded',
    },
  },
  write: {
    name: { zh: '写库', en: 'Writes' },
    measured: { zh: '下载成功的视频有 {now} 完成写库', en: '{now} of the downloaded videos were written' },
  },
  already_in_package: {
    name: { zh: '本包已有', en: 'Already in the package' },
    measured: { zh: '写库的视频有 {now} 是本包没有的', en: '{now} of the written videos were new to the package' },
  },
  not_reported: {
    name: { zh: '未上报的环节', en: 'Stages not reported' },
    measured: {
      zh: '在爬虫未上报的环节中，视频有 {now} 通过',
      en: '{now} of the videos got through the stages that the crawler did not report',
    },
  },
};

const UNNAMED_RULES: Wording = {
  name: { zh: '未注明的规则', en: 'Unnamed rules' },
  measured: {
    zh: '在上报中未注明的规则处，视频有 {now} 通过',
    en: 'Rules that the reports do not name passed {now} of the videos that reached them',
  },
};

const TEXT = {
  against: { zh: '{measured}，此前为 {before}', en: '{measured}, against {before} before' },
  onlyNow: { zh: '{measured}，此前没有可比的数据', en: '{measured}, with nothing to measure before' },
  onlyBefore: {
    zh: '{name}：本期没有可比的数据，此前为 {before}',
    en: '{name}: nothing to measure now, against {before} before',
  },
  part: { zh: '{cause}：{change}', en: '{cause}: {change}' },
  fell: {
    zh: '入库量减少 {size, number} 条，从 {before, number} 降至 {now, number}',
    en: 'Ingested videos fell by {size, number}, from {before, number} to {now, number}',
  },
  rose: {
    zh: '入库量增加 {size, number} 条，从 {before, number} 升至 {now, number}',
    en: 'Ingested videos rose by {size, number}, from {before, number} to {now, number}',
  },
  same: { zh: '入库量持平，均为 {now, number} 条', en: 'Ingested videos stayed at {now, number}' },
} satisfies Record<string, Translations>;

const wordingOf = ({ cause, rule_id }: Subject) => (cause === 'rule' && !rule_id ? UNNAMED_RULES : CAUSES[cause]);

/** A crawler's own rule goes by its id. */
const ruleOf = ({ rule_id }: Subject, language: Language): string =>
  Object.entries(RULE_NAMES).find(([id]) => id === rule_id)?.[1][language] ?? rule_id ?? '';

/** `+12` or `−251`. */
export const formatChange = (change: number, language: Language): string =>
  change.toLocaleString(LANGUAGE_TAGS[language], { signDisplay: 'exceptZero' }).replace('-', '−');

const MOST_DECIMALS = 4;

/** The runs, the videos a run or the pass rate in each range, with the decimals that tell them apart. */
export function formatMovement(
  { cause, before, now }: Movement,
  language: Language,
): Record<'before' | 'now', string | null> {
  const style = cause === 'runs' || cause === 'fetched' ? 'decimal' : 'percent';
  const valueOf = ({ count, out_of }: Measured) => (out_of === 0 ? null : count / (out_of ?? 1));
  const format = (measured: Measured, maximumFractionDigits: number) =>
    valueOf(measured)?.toLocaleString(LANGUAGE_TAGS[language], { style, maximumFractionDigits }) ?? null;

  let decimals = 1;
  while (decimals < MOST_DECIMALS && format(before, decimals) === format(now, decimals)) decimals++;
  if (valueOf(before) === valueOf(now)) decimals = 1;
  return { before: format(before, decimals), now: format(now, decimals) };
}

/** `Rule “Popularity”` */
export const nameCause = (part: Subject, language: Language): string =>
  translate(wordingOf(part).name, language, { rule: ruleOf(part, language) });

/** `The rule “Popularity” passed 2% of the videos that reached it, against 71% before` */
export function describeCause(part: Subject & Movement, language: Language): string {
  const { before, now } = formatMovement(part, language);
  if (now === null) {
    const name = nameCause(part, language);
    return before === null ? name : translate(TEXT.onlyBefore, language, { name, before });
  }
  const values = { now, count: part.now.count, rule: ruleOf(part, language) };
  const measured = translate(wordingOf(part).measured, language, values);
  return before === null
    ? translate(TEXT.onlyNow, language, { measured })
    : translate(TEXT.against, language, { measured, before });
}

/** The cause, and then what it did to the ingested videos: `…, against 71% before: −251`. It does not name the package. */
export const describePart = (part: Subject & Movement & Pick<ExplainPart, 'change'>, language: Language): string =>
  translate(TEXT.part, language, { cause: describeCause(part, language), change: formatChange(part.change, language) });

/** `Ingested videos fell by 265, from 267 to 2` */
export function describeChange(
  { ingested_count: now, previous_ingested_count: before }: Pick<Explanation, `${'' | 'previous_'}ingested_count`>,
  language: Language,
): string {
  const direction = now > before ? 'rose' : 'fell';
  return translate(TEXT[now === before ? 'same' : direction], language, { now, before, size: Math.abs(now - before) });
}

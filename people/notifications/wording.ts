import type { NotificationEvent } from '../../core/contracts/notifications.ts';
import type { SubscriptionEvent } from '../../core/contracts/subscriptions.ts';
import { failedRunsPath } from '../../core/failed-runs-path.ts';
import { translate, type Language, type Translations } from '../../core/language.ts';
import { PLATFORM_DESCRIPTORS } from '../../core/platforms/index.ts';
import {
  ATTENTION_REASON_NAMES,
  describeGaps,
  QUALITY_REASON_NAMES,
  RUN_ERROR_NAMES,
} from '../../core/reason-names.ts';
import { wordSilence } from '../../core/silence-wording.ts';
import { wordSubscriptionEvent, type Worded } from '../../core/subscription-wording.ts';

type Told = NotificationEvent | { kind: 'test'; data: Record<string, never> };

/** What a webhook or an address is told about. */
export type Subject = (Told | SubscriptionEvent) & {
  notification_id: string | null;
  package_id: string | null;
  package_name: string | null;
  owner: string | null;
  created_at: string;
};

/** Plain text. The title and the link's label hold nothing from users; the lines do. */
export interface Message {
  title: string;
  lines: string[];
  link: { label: string; url: string } | null;
}

const MAX_VALUE_LENGTH = 200;
const MAX_LINE_LENGTH = 550;

const en = {
  account_paused: 'Account paused',
  package_needs_attention: 'Package needs attention',
  quality_alert: 'Data quality alert',
  reports_lost: 'Reports lost from Kafka',
  tasks_failed: 'Tasks failed',
  accounts_refused: 'Many accounts refused together',
  test: 'Test message',
  testBody: 'This webhook works.',
  separator: ': ',
  package: 'Package',
  owner: 'Owner',
  account: 'Account',
  reason: 'Reason',
  reports: 'Reports held back',
  tasks: 'Tasks that used up their retries',
  platform: 'Platform',
  refusedWorkers: 'Workers refused',
  refused: 'Accounts refused, and not paused',
  resumed: 'Accounts resumed',
  topic: 'Topic',
  reader: 'Not read by',
  scheduler: 'The scheduler',
  warehouse: 'The warehouse',
  lost: 'Reports lost',
  unknown: 'Unknown',
  offsets: 'Partition and offsets',
  open: 'Open in crawlbook',
};

const zh: typeof en = {
  account_paused: '账号已暂停',
  package_needs_attention: '策略包需关注',
  quality_alert: '数据质量告警',
  reports_lost: 'Kafka 中的上报丢失',
  tasks_failed: '任务失败',
  accounts_refused: '大量账号同时被拒绝访问',
  test: '测试消息',
  testBody: '配置成功，通知会发送到这里。',
  separator: '：',
  package: '策略包',
  owner: '负责人',
  account: '账号',
  reason: '原因',
  reports: '未计入的上报数',
  tasks: '重试用尽的任务数',
  platform: '平台',
  refusedWorkers: '被拒绝的爬虫',
  refused: '被拒绝但未暂停的账号数',
  resumed: '已恢复的账号数',
  topic: '主题',
  reader: '未读取方',
  scheduler: '调度器',
  warehouse: '数据仓库',
  lost: '丢失的上报数',
  unknown: '未知',
  offsets: '分区与偏移量',
  open: '在 crawlbook 中查看',
};

const WORDS = { en, zh };

type Fact = [label: string, value: string | null];

export function wordMessage(subject: Subject, language: Language, publicUrl: string | undefined): Message {
  const words = WORDS[language];
  if (subject.kind === 'digest' || subject.kind === 'alert') {
    const worded = wordSubscriptionEvent(subject, language);
    return {
      title: `[crawlbook] ${worded.title}`,
      lines: [toOneLine(subject.data.name), ...linesOf(worded, language)],
      link: publicUrl ? { label: worded.link.text, url: publicUrl + worded.link.path } : null,
    };
  }
  if (subject.kind === 'platform_silent') {
    const { title, lines } = wordSilence(subject.data, language);
    return {
      title: `[crawlbook] ${title}`,
      lines: lines.map((line) => toOneLine(line)),
      link: publicUrl ? { label: words.open, url: `${publicUrl}/platforms` } : null,
    };
  }
  const facts: Fact[] = [
    [words.package, subject.package_name],
    [words.owner, subject.owner],
    ...factsOf(subject, language),
  ];
  const lines = facts.flatMap(([label, value]) =>
    value ? [label + words.separator + toOneLine(value, MAX_VALUE_LENGTH)] : [],
  );
  return {
    title: `[crawlbook] ${words[subject.kind]}`,
    lines: subject.kind === 'test' ? [words.testBody] : lines,
    link: publicUrl ? { label: words.open, url: publicUrl + pathOf(subject) } : null,
  };
}

/** A digest or an alert as plain text. */
export function linesOf({ summary, table, sections, queries, notes }: Worded, language: Language): string[] {
  const { separator } = WORDS[language];
  return [
    ...summary,
    ...(table?.sentences ?? []),
    ...sections.flatMap(({ title, lines }) => [title + separator.trim(), ...lines.map(({ text }) => `• ${text}`)]),
    ...queries.flatMap(({ title, columns, rows, notes: cuts }) => [
      title + separator.trim(),
      ...(rows.length > 0 ? [columns.map(({ name }) => name).join(' | ')] : []),
      ...rows.map((cells) => `• ${cells.join(' | ')}`),
      ...cuts,
    ]),
    ...notes,
  ].map((line) => toOneLine(line));
}

/** An alert about no package that exists is read in full in the inbox. */
function pathOf(subject: Subject): string {
  const { kind, package_id, package_name } = subject;
  const failures =
    (subject.kind === 'tasks_failed' || subject.kind === 'accounts_refused') && failedRunsPath(subject, package_id);
  if (failures) return failures;
  if (package_id && package_name) return `/packages/${encodeURIComponent(package_id)}`;
  return kind === 'test' ? '/' : '/inbox';
}

function factsOf({ kind, data }: Exclude<Told, { kind: 'platform_silent' }>, language: Language): Fact[] {
  const words = WORDS[language];
  function reason(names: Record<string, Translations>, code: string): Fact {
    const name = new Map(Object.entries(names)).get(code);
    return [words.reason, name ? translate(name, language) : code];
  }
  switch (kind) {
    case 'account_paused':
      return [[words.account, data.account_name], reason(RUN_ERROR_NAMES, data.error_code)];
    case 'package_needs_attention':
      return data.reasons.map((code) => reason(ATTENTION_REASON_NAMES, code));
    case 'quality_alert':
      return [reason(QUALITY_REASON_NAMES, data.reason_code), [words.reports, String(data.count)]];
    case 'reports_lost':
      return [
        [words.topic, data.topic],
        [words.reader, words[data.reader]],
        [words.lost, data.count === null ? words.unknown : String(data.count)],
        [words.offsets, describeGaps(data.gaps)],
      ];
    case 'tasks_failed':
      return [reason(RUN_ERROR_NAMES, data.reason_code), [words.tasks, String(data.count)]];
    case 'accounts_refused':
      return [
        [words.platform, PLATFORM_DESCRIPTORS[data.platform].name],
        [words.refusedWorkers, data.worker_ids?.join(', ') ?? null],
        [words.refused, String(data.account_count)],
        [words.resumed, data.resumed_count > 0 ? String(data.resumed_count) : null],
      ];
    case 'test':
      return [];
  }
}

// A line break in a name could pass for a line of ours.
export function toOneLine(value: string, most = MAX_LINE_LENGTH): string {
  const line = value.replace(/[\s\p{Control}\p{Bidi_Control}]+/gu, ' ');
  return line.length > most ? `${line.slice(0, most).toWellFormed()}…` : line;
}

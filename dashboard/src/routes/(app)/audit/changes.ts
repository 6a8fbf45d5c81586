import { BUSINESS_RULE_IDS } from '$core/business-rules/vocabulary';
import type { AuditRecord } from '$core/contracts/audit';
import type { SqlChart } from '$core/contracts/sql';
import type { UsedRuleSet } from '$core/contracts/versions';
import type { Fault } from '$core/faults';
import { DASH, formatRate, formatTime } from '$lib/i18n/format';
import { wordFor } from '$lib/i18n/word-for';
import { audit, auditValues } from '$lib/messages/audit';
import { auditFields, fieldName, fieldOf, ruleOf } from '$lib/messages/audit-fields';
import { backfillStatuses } from '$lib/messages/backfills';
import { common } from '$lib/messages/common';
import { searchModes } from '$lib/messages/config';
import { changeReasons } from '$lib/messages/daily';
import { engineering } from '$lib/messages/engineering';
import { measureNames } from '$lib/messages/explore';
import { describeFault } from '$lib/messages/faults';
import { notificationKinds } from '$lib/messages/inbox';
import { attentionReasons } from '$lib/messages/overview';
import { defaultNotes, qualityReasons, unassignedReasons } from '$lib/messages/queues';
import { rangeNames } from '$lib/messages/ranges';
import { ruleSettings } from '$lib/messages/rule-settings';
import { reasonName, ruleName } from '$lib/messages/rules';
import { runErrorName } from '$lib/messages/runs';
import { origins } from '$lib/messages/sources';
import { sql } from '$lib/messages/sql';
import { conditions, measures, periods } from '$lib/messages/subscriptions';
import { suggestionKinds } from '$lib/messages/suggestions';
import {
  actorName,
  packageStatuses,
  periodName,
  platforms,
  priorities,
  roles,
  sourceStatuses,
  sourceTypes,
} from '$lib/messages/vocabulary';
import { webhookFormats } from '$lib/messages/webhooks';
import { showRuleSet, showRuleSetting } from '$lib/packages/business-rule-text';

/** A field of a record, in words. A side that the record does not have is undefined. */
export interface FieldChange {
  path: string;
  label: string;
  before?: string;
  after?: string;
  isChanged: boolean;
  /** An id, a key or the server's own sentence: of use to an engineer only. */
  isTechnical: boolean;
}

const NAMING_FIELDS = ['name', 'username', 'query_text', 'account_name', 'run_id', 'platform'];
const TECHNICAL_FIELD = /(_ids?|_key|^draft_revision|^message|^position)$/;
const LISTED_FIELDS = Object.keys(auditFields);
const RULE_FIELDS = Object.keys(ruleSettings);

const VOCABULARIES: Record<string, Record<string, () => string>> = {
  role: roles,
  search_mode: searchModes,
  platform: platforms,
  enabled_platforms: platforms,
  priority: priorities,
  source_type: sourceTypes,
  format: webhookFormats,
  kinds: notificationKinds,
  rule_type: conditions,
  measure: { ...measureNames, ...measures },
  period: periods,
  range: rangeNames,
  attention_reasons: attentionReasons,
  origin: origins,
  reason: defaultNotes,
  kind: suggestionKinds,
  queue: { quality: engineering.quality, unassigned: engineering.unassigned },
  type: auditValues,
  outcome: auditValues,
  language: auditValues,
};
const REASONS = { ...changeReasons, ...qualityReasons, ...unassignedReasons };
/** By the group of the action. */
const STATUSES: typeof VOCABULARIES = { source: sourceStatuses, backfill: backfillStatuses };

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const describeChart = ({ kind, x, y, by }: SqlChart) => [sql[kind](), x, y, by].filter(Boolean).join(' · ');

function flatten(value: unknown, path = ''): [string, unknown][] {
  if (!isObject(value)) return path === '' && (value === null || value === undefined) ? [] : [[path, value]];
  // Their keys are a query's own names, which have no wording.
  if (path === 'parameters') return [[path, Object.keys(value).length > 0 ? value : null]];
  // These are said in one phrase.
  if (path === 'fault') return [['reason', describeFault(value as Fault) ?? null]];
  if (path === 'rule_set') return [[path, showRuleSet(value as UsedRuleSet)]];
  if (path === 'chart') return [[path, describeChart(value as SqlChart)]];
  if (fieldOf(path) === 'covered_by' && 'label' in value) return [[path, value.label]];
  return Object.entries(value).flatMap(([name, inner]) => flatten(inner, path ? `${path}.${name}` : name));
}

function wordValue(action: string, field: string, value: unknown): string {
  if (value === null || value === '') return DASH;
  if (Array.isArray(value)) return value.map((item) => wordValue(action, field, item)).join(', ') || DASH;
  if (typeof value === 'boolean') return value ? common.yes() : common.no();
  if (typeof value === 'number' && field === 'schedule_period') return periodName(value);
  if (typeof value === 'number' && field === 'min_ingest_rate') return formatRate(value);
  if (typeof value !== 'string') return JSON.stringify(value);
  if (/_(at|until)$/.test(field) && !Number.isNaN(Date.parse(value))) return formatTime(value);
  if (field === 'paused_reason') return runErrorName(value);
  if (field === 'reason_code') return Object.hasOwn(REASONS, value) ? wordFor(REASONS, value) : reasonName(value);
  if (field === 'rule_id') return ruleName(value);
  if (/^(owner|published_by|created_by|pinned_by)$/.test(field)) return actorName(value);
  if (field === 'status') return wordFor(STATUSES[action.split('.')[0] ?? ''] ?? packageStatuses, value);
  return wordFor(VOCABULARIES[field] ?? {}, value);
}

// The database returns keys in an order of its own, so the telling fields are put first.
function rankOf(path: string): number {
  const rule = BUSINESS_RULE_IDS.findIndex((id) => id === ruleOf(path));
  if (rule >= 0) return LISTED_FIELDS.length + rule * RULE_FIELDS.length + RULE_FIELDS.indexOf(fieldOf(path)) + 1;
  const index = LISTED_FIELDS.indexOf(fieldOf(path));
  return index < 0 ? LISTED_FIELDS.length : index;
}

export function fieldsOf(record: AuditRecord): FieldChange[] {
  const { action, before_value, after_value, package_id, source_id } = record;
  // The record's own package and source are named above its fields.
  const names = new Map<unknown, string>(
    Object.entries(record.names).filter(([id]) => id !== package_id && id !== source_id),
  );
  const [before, after] = [new Map(flatten(before_value)), new Map(flatten(after_value))];
  const isChanged = (path: string) =>
    before.has(path) && after.has(path) && JSON.stringify(before.get(path)) !== JSON.stringify(after.get(path));
  // The settings of business rules that are off would bury the rest.
  const isIdle = (path: string) =>
    ruleOf(path) && !isChanged(path) && ![before, after].some((side) => side.get(path.replace(/\w+$/, 'enabled')));
  const paths = [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => !isIdle(path))
    .sort((a, b) => rankOf(a) - rankOf(b));
  return paths.map((path) => {
    const field = fieldOf(path);
    const rule = ruleOf(path);
    const word = (value: unknown) =>
      rule ? showRuleSetting(field, value) : (names.get(value) ?? wordValue(action, field, value));
    const side = (values: Map<string, unknown>) => (values.has(path) ? word(values.get(path)) : undefined);
    const isNamed = field !== 'user_id' && (names.has(before.get(path)) || names.has(after.get(path)));
    return {
      path,
      label: fieldName(path) || audit.value(),
      before: side(before),
      after: side(after),
      isChanged: isChanged(path),
      isTechnical: TECHNICAL_FIELD.test(field) && !isNamed && field !== 'run_id' && field !== 'rule_id',
    };
  });
}

export const showChange = ({ before, after, isChanged }: FieldChange): string =>
  isChanged ? `${before} → ${after}` : (after ?? before ?? DASH);

/** What a row shows: the field that names the thing, then those that changed, or else the others that have a value. */
export function highlightsOf(record: AuditRecord): FieldChange[] {
  // A name that the row already shows is not repeated.
  const shown: unknown[] = [record.package_name, record.source_label];
  const fields = fieldsOf(record).filter((field) => !field.isTechnical && !shown.includes(showChange(field)));
  const naming = fields.find(({ path }) => NAMING_FIELDS.includes(path));
  const others = fields.filter((field) => field !== naming);
  const telling = fields.some(({ isChanged }) => isChanged)
    ? others.filter(({ isChanged }) => isChanged)
    : others.filter((field) => showChange(field) !== DASH);
  return naming ? [naming, ...telling] : telling;
}

// What may be known of a video, beside its title, author and publication time. Each field is declared here once.
// Pages and the client load this file, so it uses no library.
import { TEXT_LIMITS } from './business-rules/vocabulary.ts';
import type { Translations } from './language.ts';
import { toStorableText } from './text.ts';

export const AVAILABILITIES = [
  'public',
  'unlisted',
  'needs_auth',
  'subscriber_only',
  'premium_only',
  'private',
] as const;

interface ValueOfType {
  /** Useless in part, so unknown when it is longer than `max`, or empty. */
  name: string;
  /** Cut after `max`, and then ends in an ellipsis. */
  prose: string;
  choice: (typeof AVAILABILITIES)[number];
  integer: number;
  number: number;
  boolean: boolean;
  /** Cut after `max` characters in all, where each item counts one more. */
  list: string[];
  /** Names to text. The first `max` are kept. */
  map: Record<string, string>;
}
export type FieldType = keyof ValueOfType;

export type FieldDeclaration = Translations &
  (
    | { type: 'boolean' }
    | { type: 'choice'; values: readonly string[] }
    | { type: Exclude<FieldType, 'boolean' | 'choice'>; max: number }
  );

export const MAX_URL_LENGTH = 2048;
export const ATTRIBUTE_LIMITS = { count: 50, nameLength: 100, valueLength: 1000 } as const;
// Word rules read no further, so they judge what is kept as they judged the whole.
const SEARCHED = TEXT_LIMITS.searchedLength;

export const VIDEO_FIELDS = {
  author_id: { type: 'name', max: 256, en: 'The author’s handle or id', zh: '作者的账号名或 ID' },
  description: { type: 'prose', max: SEARCHED, en: 'The video’s description', zh: '视频简介' },
  duration_seconds: { type: 'number', max: 1e8, en: 'How long the video is, in seconds', zh: '时长（秒）' },
  width: { type: 'integer', max: 1e6, en: 'The picture’s width, in pixels', zh: '画面宽度（像素）' },
  height: { type: 'integer', max: 1e6, en: 'The picture’s height, in pixels', zh: '画面高度（像素）' },
  view_count: { type: 'integer', max: 1e15, en: 'Views when it was fetched', zh: '抓回时的播放量' },
  like_count: { type: 'integer', max: 1e15, en: 'Likes when it was fetched', zh: '抓回时的点赞数' },
  language: { type: 'name', max: 64, en: 'A language tag, such as en or zh-Hans', zh: '语言标签，如 en、zh-Hans' },
  tags: { type: 'list', max: SEARCHED, en: 'The video’s tags', zh: '视频标签' },
  categories: { type: 'list', max: SEARCHED, en: 'The platform’s categories of the video', zh: '视频在平台上的分类' },
  availability: {
    type: 'choice',
    values: AVAILABILITIES,
    en: 'Who may watch it, such as public or needs_auth',
    zh: '可见范围，如 public、needs_auth',
  },
  age_limit: { type: 'integer', max: 255, en: 'The age that a viewer must have; 0 for any', zh: '年龄限制；0 为不限' },
  is_live: { type: 'boolean', en: 'Whether it was live, or yet to start', zh: '是否正在直播或尚未开播' },
  thumbnail_url: { type: 'name', max: MAX_URL_LENGTH, en: 'The platform’s thumbnail', zh: '平台上的缩略图地址' },
  thumbnail_ref: { type: 'name', max: MAX_URL_LENGTH, en: 'Where the crawler stored a thumbnail', zh: '缩略图引用' },
  media_bytes: { type: 'integer', max: 1e13, en: 'The stored file’s size, in bytes', zh: '已存文件的大小（字节）' },
  attributes: {
    type: 'map',
    max: ATTRIBUTE_LIMITS.count,
    en: 'Whatever else the crawler knows, as names and text',
    zh: '爬虫上报的其他属性（名称到文本）',
  },
} as const satisfies Record<string, FieldDeclaration>;

export type VideoField = keyof typeof VIDEO_FIELDS;
export const VIDEO_FIELD_NAMES = Object.keys(VIDEO_FIELDS) as VideoField[];

export type ValueOf<Field extends FieldDeclaration> = ValueOfType[Field['type']];
/** Null is unknown. */
export type VideoFields = { [Name in VideoField]: ValueOf<(typeof VIDEO_FIELDS)[Name]> | null };

export type VideoFieldOfType<Type extends FieldType> = {
  [Name in VideoField]: (typeof VIDEO_FIELDS)[Name]['type'] extends Type ? Name : never;
}[VideoField];

export const videoFieldsOfType = <Type extends FieldType>(...types: Type[]) =>
  VIDEO_FIELD_NAMES.filter((name): name is VideoFieldOfType<Type> =>
    types.some((type) => type === VIDEO_FIELDS[name].type),
  );

/** ClickHouse has no NULL list or map. Each has a column `has_…` beside it, which is false when it is unknown. */
export const COLLECTION_FIELDS = videoFieldsOfType('list', 'map');
type CollectionField = (typeof COLLECTION_FIELDS)[number];

export const VIDEO_FIELD_COLUMNS = [...VIDEO_FIELD_NAMES, ...COLLECTION_FIELDS.map((name) => `has_${name}` as const)];
export type VideoFieldColumns = VideoFields & Record<`has_${CollectionField}`, boolean>;

/** A row that was read with `VIDEO_FIELD_COLUMNS`, with null for an unknown list or map, and without the flags. */
export function fromFieldColumns<Row extends VideoFieldColumns>(row: Row): Omit<Row, `has_${CollectionField}`> {
  const { has_tags, has_categories, has_attributes, ...rest } = row;
  return {
    ...rest,
    tags: has_tags ? row.tags : null,
    categories: has_categories ? row.categories : null,
    attributes: has_attributes ? row.attributes : null,
  };
}

/** Only the fields of such a row. */
export function videoFieldsOf(row: VideoFieldColumns): VideoFields {
  const known = fromFieldColumns(row);
  return Object.fromEntries(VIDEO_FIELD_NAMES.map((name) => [name, known[name]])) as VideoFields;
}

/** The first `length` code units, or one fewer where that would split a character. */
const startOf = (text: string, length: number): string =>
  text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);

export const cutProse = (text: string, max: number): string =>
  toStorableText(text.length > max ? `${startOf(text, max)}…` : text);

function keepList(value: unknown, max: number): string[] | null {
  if (!Array.isArray(value) || !value.every((item) => typeof item === 'string')) return null;
  const kept: string[] = [];
  let room = max;
  for (const item of value) {
    kept.push(cutProse(item, room));
    room -= item.length + 1;
    if (room < 0) break;
  }
  return kept;
}

function keepMap(value: unknown, max: number): Record<string, string> | null {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return null;
  const names = Object.keys(value);
  const kept: [string, string][] = [];
  for (const name of names) {
    const text = (value as Record<string, unknown>)[name];
    if (typeof text !== 'string' || name.length > ATTRIBUTE_LIMITS.nameLength) continue;
    if (kept.push([toStorableText(name), cutProse(text, ATTRIBUTE_LIMITS.valueLength)]) === max) break;
  }
  return kept.length === 0 && names.length > 0 ? null : Object.fromEntries(kept);
}

function keeperOfType(field: FieldDeclaration): (value: unknown) => unknown {
  if (field.type === 'boolean') return (value) => (typeof value === 'boolean' ? value : null);
  if (field.type === 'choice') return (value) => field.values.find((choice) => choice === value) ?? null;
  const { type, max } = field;
  const keepNumber = (value: unknown) => (typeof value === 'number' && value >= 0 && value <= max ? value : null);
  return {
    name: (value: unknown) =>
      typeof value === 'string' && value && value.length <= max ? toStorableText(value) : null,
    prose: (value: unknown) => (typeof value === 'string' ? cutProse(value, max) : null),
    integer: (value: unknown) => (Number.isInteger(value) ? keepNumber(value) : null),
    number: keepNumber,
    list: (value: unknown) => keepList(value, max),
    map: (value: unknown) => keepMap(value, max),
  }[type];
}

/** Gives what is kept of any value that is sent for this field. One of another type, or out of range, is unknown. */
export const keeperOf = <Field extends FieldDeclaration>(field: Field) =>
  keeperOfType(field) as (value: unknown) => ValueOf<Field> | null;

const KEEPERS = VIDEO_FIELD_NAMES.map((name) => [name, keeperOf(VIDEO_FIELDS[name])] as const);

/** The fields that are known among these, each within its bound. */
export function knownVideoFields(sent: Partial<Record<VideoField, unknown>>): Partial<VideoFields> {
  const kept = KEEPERS.map(([name, keep]) => [name, keep(sent[name])] as const);
  return Object.fromEntries(kept.filter(([, value]) => value !== null));
}

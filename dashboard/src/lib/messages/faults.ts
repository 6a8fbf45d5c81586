import type { Fault } from '../../../../core/faults.ts';
import type { MessageValues } from '../../../../core/language.ts';
import { defineMessages } from '../i18n/define-messages.ts';
import { fieldName } from './audit-fields.ts';
import { rowErrors } from './row-errors.ts';
import { ruleErrors } from './rule-settings.ts';

/** By the code of a fault. */
export const faults = defineMessages({
  REQUIRED: { zh: '不能为空。', en: 'Must not be empty.' },
  NOT_TEXT: { zh: '应为文本。', en: 'Must be text.' },
  NOT_A_NUMBER: { zh: '应为数字。', en: 'Must be a number.' },
  NOT_WHOLE: { zh: '应为整数。', en: 'Must be a whole number.' },
  NOT_A_DAY: { zh: '应为日期，如 2026-03-10。', en: 'Must be a day, such as 2026-03-10.' },
  NOT_A_TIME: {
    zh: '应为带时区的时间，如 2026-03-10T09:00:00+08:00。',
    en: 'Must be a time with its offset, such as 2026-03-10T09:00:00+08:00.',
  },
  WRONG_FORMAT: { zh: '格式不正确。', en: 'Is not in the expected form.' },
  TOO_SHORT: { zh: '至少 {min, number} 个字符。', en: 'Needs at least {min, number} characters.' },
  TOO_LONG: { zh: '最多 {max, number} 个字符。', en: 'Holds at most {max, number} characters.' },
  TOO_FEW: { zh: '至少需要 {min, number} 项。', en: 'Needs at least {min, number}.' },
  TOO_MANY: { zh: '最多 {max, number} 项。', en: 'Holds at most {max, number}.' },
  TOO_SMALL: { zh: '不能小于 {min}。', en: 'Must not be under {min}.' },
  TOO_BIG: { zh: '不能大于 {max}。', en: 'Must not be over {max}.' },
  NOT_ONE_OF: { zh: '只能是 {allowed} 之一。', en: 'Must be one of {allowed}.' },
  UNKNOWN_FIELDS: { zh: '没有 {names} 这一项。', en: 'There is no such field as {names}.' },
  OTHER: { zh: '内容不合法（{reason}）。', en: '{reason}.' },

  BROKEN_TEXT: { zh: '含有无法保存的字符，请重新输入。', en: 'Has a character that cannot be stored. Type it again.' },
  CONTROL_CHARACTER: { zh: '不能含有换行等控制字符。', en: 'Must not have a line break or other control character.' },
  DAY_OUT_OF_RANGE: { zh: '应在 1982 年到 2148 年之间。', en: 'Must be between 1982 and 2148.' },
  TOO_MANY_DAYS: {
    zh: '按这些维度和筛选，一次最多查询 {max, number} 天。',
    en: 'With these dimensions and filters, a range has at most {max, number} days.',
  },
  NOT_A_MONDAY: { zh: '应为周一的日期。', en: 'Must be a Monday.' },
  REPEATED_NAME: { zh: '不能重复。', en: 'Must not name anything twice.' },
  FILTER_SIZE: { zh: '每个筛选应有 1 到 {max, number} 个值。', en: 'Each filter holds 1 to {max, number} values.' },
  RATE_OVER_ONE: { zh: '不能大于 100%。', en: 'Must not be over 100%.' },
  ADDRESS_NOT_ALLOWED: { zh: '管理员未允许向 {address} 发送邮件。', en: 'No admin has allowed e-mail to {address}.' },
  AFTER_THE_END: { zh: '不能晚于结束日期。', en: 'Must not be after the end.' },
  NOT_A_WEB_URL: {
    zh: '应为 http 或 https 地址，且不含用户名。',
    en: 'Must be an http or https URL with no user name.',
  },
  NOT_A_HOST_NAME: {
    zh: '“{text}”不是域名。请填写 example.com 这样的域名，不带协议、端口和路径。',
    en: '“{text}” is not a host name. Give one like example.com, with no scheme, port or path.',
  },
  NOT_A_VIDEO: { zh: '“{text}”不是单个视频的链接。', en: '“{text}” is not the address of one video.' },
  NO_CHANGE: { zh: '请至少修改一项。', en: 'Choose something to change.' },
  UNKNOWN_FIELD: { zh: '这类抓取单元没有此项。', en: 'This kind of source has no such field.' },
  USER_NOT_FOUND: { zh: '该用户不存在。', en: 'There is no such user.' },

  INTERNAL_ERROR: {
    zh: '服务器出错。请管理员在服务器日志中查找请求 {id}。',
    en: 'Something went wrong. The server’s log has it under request {id}.',
  },

  NOT_JSON: { zh: '不是 UTF-8 编码的 JSON。', en: 'This is not JSON in UTF-8.' },
  REPORT_TOO_LARGE: { zh: '一条上报最多 {megabytes} MB。', en: 'A report holds at most {megabytes} MB.' },
  NO_ERROR_CODE: { zh: '失败的运行必须给出错误码。', en: 'A failed run needs one.' },
  CANDIDATES_AND_COUNTS: { zh: '不能与 candidates 同时上报。', en: 'Send candidates or counts, not both.' },
  NO_CANDIDATES_OR_COUNTS: {
    zh: '未失败的运行必须上报 candidates（没有结果时为空列表）或 counts。',
    en: 'A run that did not fail needs candidates (an empty list if it found none) or counts.',
  },
  REPEATED: { zh: '在这次运行中重复。', en: 'Repeated within this run.' },
  PACKAGE_REQUIRED: { zh: '迁移完成后必须上报此项。', en: 'Required now that the migration is complete.' },
});

export const sqlFaults = defineMessages({
  SQL_WRITES: {
    zh: '{name} 是写操作，而这里的数据是只读的，只能运行一条 SELECT。',
    en: '{name} writes, and the views are read-only. Only one SELECT can be run.',
  },
  SQL_NOT_A_SELECT: { zh: '只能运行一条 SELECT。', en: 'Only one SELECT can be run.' },
  SQL_DESCRIBES: {
    zh: 'SHOW、DESCRIBE 和 EXISTS 只能用于视图。所有视图及其字段都列在“视图”中。',
    en: 'SHOW, DESCRIBE and EXISTS are only for the views. Those and their columns are listed under “Views”.',
  },
  SQL_HIDDEN_SUBQUERY: {
    zh: '窗口定义和列转换中不能有子查询，请把它移到 WITH 中。',
    en: 'A subquery cannot stand in a window definition or a column transformer. Move it into WITH.',
  },
  SQL_SETTINGS: {
    zh: '查询不能修改设置，请去掉 SETTINGS。',
    en: 'A query cannot change settings. Leave out SETTINGS.',
  },
  SQL_OUTFILE: { zh: '查询不能写文件，请使用下载按钮。', en: 'A query cannot write a file. Download its result.' },
  SQL_FORMAT: { zh: '请去掉 FORMAT，下载时再选择格式。', en: 'Leave out FORMAT, and choose one when you download.' },
  SQL_OFF_LIMITS: {
    zh: '{name} 会访问视图之外的内容，不能使用，也不能用作别名。',
    en: '{name} reaches beyond the views and cannot be used, not even as an alias.',
  },
  SQL_FORBIDDEN_VIEW: { zh: '你的角色不能读取视图 {name}。', en: 'Your role cannot read the view {name}.' },
  SQL_DATABASE: {
    zh: '不能指定数据库 {name}，所有视图都在 crawlbook 中。',
    en: 'The database {name} cannot be named. The views are in crawlbook.',
  },
  SQL_TIME_LIMIT: {
    zh: '运行超过 {limit, number} 秒。请缩小范围，或改用按天汇总的视图。',
    en: 'It ran for over {limit, number} s. Narrow it, or read a daily view.',
  },
  SQL_MEMORY_LIMIT: {
    zh: '占用内存超过 {limit, number} MB。请缩小范围，或改用按天汇总的视图。',
    en: 'It needed over {limit, number} MB of memory. Narrow it, or read a daily view.',
  },
  SQL_DISK_LIMIT: {
    zh: '排序占用磁盘超过 {limit, number} GB。请缩小范围，或去掉 ORDER BY。',
    en: 'Sorting needed over {limit, number} GB of disk. Narrow it, or leave out ORDER BY.',
  },
  SQL_SILENCE_LIMIT: {
    zh: '连续 {limit, number} 秒没有可发送的内容。请缩小范围，或去掉 ORDER BY。',
    en: 'It had nothing to send for {limit, number} s. Narrow it, or leave out ORDER BY.',
  },
  SQL_RESULT_LIMIT: {
    zh: '结果超过 {limit, number} MB。请缩小范围，或改用按天汇总的视图。',
    en: 'The result is over {limit, number} MB. Narrow it, or read a daily view.',
  },
  SQL_SYNTAX: { zh: '语法有误，请检查引号和括号是否成对。', en: 'The syntax is wrong. Check its quotes and brackets.' },
  SQL_SYNTAX_NEAR: { zh: '“{name}”附近语法有误。', en: 'The syntax is wrong near “{name}”.' },
  SQL_ENDS_EARLY: { zh: '语句没有写完。', en: 'The statement is not finished.' },
  SQL_WIDE_PUNCTUATION: {
    zh: '“{name}”是全角标点，请改用半角。',
    en: '“{name}” is full-width punctuation. Use its ASCII form.',
  },
  SQL_UNKNOWN_COLUMN: { zh: '没有名为 {name} 的字段。', en: 'There is no column {name}.' },
  SQL_UNKNOWN_FUNCTION: { zh: '没有名为 {name} 的函数。', en: 'There is no function {name}.' },
  SQL_UNKNOWN_VIEW: { zh: '没有名为 {name} 的视图。', en: 'There is no view {name}.' },
  TILE_NEEDS_VALUES: { zh: '请先为 {name} 保存取值。', en: 'Save a value for {name} first.' },
  SQL_SUGGESTION: { zh: '是否想写 {name}？', en: 'Did you mean {name}?' },
  SQL_AMBIGUOUS: {
    zh: '多个视图都有这个字段，请在它前面加上视图名。',
    en: 'Several views have this column. Put a view’s name before it.',
  },
  SQL_NOT_GROUPED: {
    zh: '有字段既不在 GROUP BY 中，也不在聚合函数中。',
    en: 'A column is neither in GROUP BY nor in an aggregate function.',
  },
  SQL_MISPLACED_AGGREGATE: {
    zh: '聚合函数不能嵌套，也不能用在 WHERE 或 GROUP BY 中。别名与字段同名时也会这样，请换一个别名。',
    en: 'An aggregate cannot stand in another, in WHERE or in GROUP BY. An alias with a column’s name does that too.',
  },
  SQL_ARGUMENT_COUNT: { zh: '函数的参数个数不对。', en: 'A function has too few or too many arguments.' },
  SQL_TYPES: {
    zh: '类型不匹配，或某个值无法转换为所需的类型。',
    en: 'Types do not match, or a value cannot be converted.',
  },
  SQL_PARAMETER_MISSING: { zh: '参数 {name} 没有值。', en: 'The parameter {name} has no value.' },
  SQL_PARAMETER_MISTYPED: {
    zh: '参数 {name} 的值不是 {type} 类型。',
    en: 'The value of the parameter {name} is not of the type {type}.',
  },
  SQL_PARAMETER_TYPE: {
    zh: '参数 {name} 不能使用 {type} 类型。请使用文本、数字、日期、时间或数组。',
    en: 'The parameter {name} cannot have the type {type}. Use a text, a number, a date, a time or an array.',
  },
  SQL_TOO_MANY_PARAMETERS: {
    zh: '一个查询最多有 {limit, number} 个参数。',
    en: 'A query can have {limit, number} parameters at most.',
  },
  SQL_EXPORT_TOTALS: {
    zh: '导出文件无法包含 WITH TOTALS 的合计行。请改用 WITH ROLLUP。',
    en: 'An export has no place for WITH TOTALS. Use WITH ROLLUP.',
  },
  SQL_ROW_LIMIT: {
    zh: '结果超过 {limit, number} 行。请缩小范围，或导出完整结果。',
    en: 'The result has over {limit, number} rows. Narrow the query, or export it.',
  },
  SQL_DIVISION_BY_ZERO: { zh: '除数为 0。', en: 'It divides by zero.' },
});

export const faultPlaces = defineMessages({
  field: { zh: '{field}：{fault}', en: '{field}: {fault}' },
  line: { zh: '第 {line, number} 行：{fault}', en: 'Line {line, number}: {fault}' },
  cell: { zh: '第 {line, number} 行，{field}：{fault}', en: 'Line {line, number}, {field}: {fault}' },
});

type Words = Partial<Record<string, (values: MessageValues) => string>>;

/** A form's field is named as its label does, and a file's as the file does. Undefined for a code without wording. */
export function describeFault({ code, values = {}, field, line }: Fault): string | undefined {
  // An address typed by hand is refused with the same codes as one in an imported row.
  const words: Words = { ...rowErrors, ...ruleErrors, ...faults, ...sqlFaults };
  const fault = words[code]?.(values);
  if (!fault) return undefined;
  if (line) return field ? faultPlaces.cell({ line, field, fault }) : faultPlaces.line({ line, fault });
  return field ? faultPlaces.field({ field: fieldName(field), fault }) : fault;
}

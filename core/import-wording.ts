// What an import says about a list, for the API, the pages and the downloads.
import type { FileFault, ImportError, ImportErrorCode } from './contracts/imports.ts';
import { translate, type Language, type Translations } from './language.ts';
import { accountAddress, listPlatforms } from './platforms/index.ts';

/** In English a column goes by its field's name. An import reads both. */
export const CHINESE_COLUMNS = {
  package: '策略包',
  package_owner: '策略包负责人',
  package_description: '策略包描述',
  query_text: 'Query 原文',
  account_url: '账号 URL',
  account_name: '账号名称',
  platform: '平台',
  priority: '优先级',
  schedule_period: '调度周期',
  category_l1: '一级类目',
  category_l2: '二级类目',
  category_l3: '三级运动',
  origin: '来源类型',
  source_id: '抓取单元 ID',
};
export type Field = keyof typeof CHINESE_COLUMNS;

const PROFILES = listPlatforms('en', (platform) => accountAddress(platform, 'handle'));

export const ROW_ERRORS: Record<ImportErrorCode, Translations> = {
  REQUIRED: { zh: '必填，不能为空', en: 'Required' },
  INVALID_VALUE: { zh: '取值不合法', en: 'This value is not allowed' },
  TOO_LONG: {
    zh: '过长：Query 最多 500 字，URL 最多 2,000 字，名称和类目最多 200 字，策略包描述最多 5,000 字',
    en: 'Too long: a Query holds 500 characters, an address 2,000, a name or category 200, a description 5,000',
  },
  BROKEN_TEXT: {
    zh: '含有乱码或损坏的字符，请换一种文件编码，或重新输入',
    en: 'Holds a broken character. Choose another encoding, or type it again',
  },
  LOST_TEXT: {
    zh: '文字在保存时丢失，变成了问号。请把原表另存为 xlsx 或 CSV UTF-8',
    en: 'The text was lost in saving, and question marks took its place. Save the original as xlsx or CSV UTF-8',
  },
  CONFLICTING_COLUMNS: {
    zh: '有两列对应这个字段，且取值不同',
    en: 'Two columns give this field, with different values',
  },
  EXTRA_CELL: {
    zh: '这一行的单元格比表头多；含逗号的内容请加引号',
    en: 'The row has more cells than the header. Put quotation marks around text that has a separator',
  },
  OTHER_PACKAGE: { zh: '填写的不是当前策略包', en: 'Not the name or id of this package' },
  AMBIGUOUS_PACKAGE: {
    zh: '多个策略包同名，请改填策略包 ID',
    en: 'Several packages have this name. Use the id of the one that you mean',
  },
  UNKNOWN_PACKAGE: {
    zh: '没有这个名称或 ID 的策略包。请更正，或选择新建不存在的策略包',
    en: 'No package has this name or id. Correct it, or let the import create packages',
  },
  PACKAGE_COMPLETED: {
    zh: '该策略包已完成，只读。请先重新打开它',
    en: 'This package is completed, and read-only. Reopen it first',
  },
  CONFLICTING_ROWS: {
    zh: '前面的行已为这个新策略包填写了不同的值。每个策略包填写一次即可',
    en: 'An earlier row gives this new package another value. Give it once',
  },
  QUERY_AND_ACCOUNT: {
    zh: '同一行既有 Query 又有账号，请分成两行',
    en: 'The row has both a Query and an account. Give each its own row',
  },
  REPEATED_SOURCE: {
    zh: '另一行也指向这个抓取单元，且内容不同。如果这一行是新增的，请清空它的抓取单元 ID',
    en: 'Another row says something else about this source. If this row is a new source, clear its source_id',
  },
  DUPLICATE_SOURCE: {
    zh: '策略包或其草稿中，该平台上已有相同的抓取单元',
    en: 'Another source of the package or its draft has this text or address on this platform',
  },
  SOURCE_COMPLETED: { zh: '这个一次性抓取单元已完成，不能修改', en: 'This one-off source is completed, and read-only' },
  SOURCE_CHANGED: {
    zh: '校验之后，有人修改了这个抓取单元',
    en: 'Somebody changed this source after the file was checked',
  },
  UNKNOWN_SOURCE: {
    zh: '当前列表中没有这个 ID 的抓取单元，它可能已被删除',
    en: 'This list of the package has no source with this id. It may have been deleted',
  },
  NOT_A_PLATFORM_URL: {
    zh: `不是 ${listPlatforms('zh')} 的链接`,
    en: `Not an address on one of the platforms. Expected ${PROFILES}`,
  },
  WRONG_PLATFORM: { zh: 'URL 的域名与平台不一致', en: 'The address is on another platform than the one given' },
  SHORT_LINK: {
    zh: '这是短链接，请打开后复制账号主页的完整链接',
    en: 'A short link cannot be resolved. Open it and copy the address that it leads to',
  },
  VIDEO_URL: { zh: '这是视频链接，请填写账号主页', en: `This is a video, not an account. Expected ${PROFILES}` },
  NOT_AN_ACCOUNT: { zh: '不是账号主页的链接', en: `Not an account. Expected ${PROFILES}` },
  NOT_ONE_ADDRESS: {
    zh: '含有多个链接，或链接后带有备注。每个账号只填一个链接',
    en: 'Holds several links, or a note after the link. Give one link for each account',
  },
  DATE_CELL: {
    zh: '单元格被识别成了日期，请设为文本格式后重新输入',
    en: 'Saved as a date or time, so what was typed is lost. Retype it in a Text cell',
  },
  ROUNDED_NUMBER: {
    zh: '超过 15 位的数字已被舍入，请设为文本格式后重新输入',
    en: 'Saved as a number, which keeps 15 digits. Retype it in a Text cell',
  },
  FORMULA_ERROR: { zh: '公式的结果是错误值', en: 'The formula gives an error' },
  FORMULA_NOT_CALCULATED: {
    zh: '公式没有保存计算结果，请用 Excel 打开原文件并重新保存',
    en: 'The formula has no result. Open the file and save it again',
  },
};

const ALLOWED_VALUES: Record<string, Translations> = {
  platform: { zh: `应为 ${listPlatforms('zh', String)}`, en: `Expected ${listPlatforms('en', String)}` },
  priority: { zh: '应为高、普通（中）或低', en: 'Expected high, normal or low' },
  schedule_period: {
    zh: '应为 1、3、5、7、14、30；0 表示一次性，-1 表示删除',
    en: 'Expected 1, 3, 5, 7, 14 or 30 days, 0 to run once, or -1 to delete',
  },
  origin: { zh: '应为直接导入或组合生成', en: 'Expected direct or combination' },
};

// Only a row that deletes needs an id, and a list made from the template has no such column.
const ID_TO_DELETE: Translations = {
  zh: '调度周期为 -1 表示删除，需要抓取单元 ID。请先导出列表，在导出的文件中改为 -1',
  en: 'Required to delete with period -1. Export the list, and set -1 in that file',
};

const NEW_PACKAGE_NEEDS: Translations = {
  zh: '新建策略包时必填，在它的任意一行填写即可',
  en: 'Required for a new package, in any one of its rows',
};

export const FILE_FAULTS: Record<FileFault['code'], Translations> = {
  EMPTY: { zh: '文件是空的', en: 'The file is empty' },
  NO_ROWS: { zh: '表头下面没有数据行', en: 'There are no rows under the header' },
  MISSING_COLUMNS: { zh: '表头缺少这些必填列，现有的列是：{found}', en: 'Missing from the header, which has {found}' },
  UNCLOSED_QUOTE: {
    zh: '单元格以引号开头，却没有结束的引号',
    en: 'A quotation mark opens this cell and none closes it',
  },
  ROW_TOO_LONG: {
    zh: '这一行超过 1 MB，或有引号没有结束',
    en: 'The row is over 1 MB, or a quotation mark is never closed',
  },
  NOT_CSV: { zh: '不是有效的 CSV', en: 'Not valid CSV' },
};

const PHRASES = {
  numberedColumn: { zh: '第 {number} 列', en: 'column {number}' },
  inFile: { zh: '{reason}。', en: '{reason}.' },
  inRow: { zh: '第 {line} 行，{column}：{reason}。', en: 'Row {line}, {column}: {reason}.' },
  inSheet: { zh: '工作表“{sheet}”：{fault}', en: 'Sheet “{sheet}”: {fault}' },
  ofColumn: { zh: '{column}：{reason}', en: '{column}: {reason}' },
};

export function wordRowError({ code, field }: Pick<ImportError, 'code' | 'field'>, language: Language): string {
  if (code === 'REQUIRED' && field === 'source_id') return translate(ID_TO_DELETE, language);
  if (code === 'REQUIRED' && field.startsWith('package_')) return translate(NEW_PACKAGE_NEEDS, language);
  return translate((code === 'INVALID_VALUE' && ALLOWED_VALUES[field]) || ROW_ERRORS[code], language);
}

/** As the file's header names it or, where that does not, as a template would. */
export function wordColumn({ field, column }: { field: string; column?: string | null }, language: Language): string {
  if (column) return column;
  const number = /^column (\d+)$/.exec(field)?.[1];
  if (number) return translate(PHRASES.numberedColumn, language, { number });
  return language === 'zh' && Object.hasOwn(CHINESE_COLUMNS, field) ? CHINESE_COLUMNS[field as Field] : field;
}

/** All that is wrong with a row, for one cell of a download. */
export const wordRowErrors = (errors: Omit<ImportError, 'row_number'>[], language: Language): string =>
  errors
    .map((error) => ({ column: wordColumn(error, language), reason: wordRowError(error, language) }))
    .map((values) => translate(PHRASES.ofColumn, language, values))
    .join(language === 'zh' ? '；' : '; ');

export function wordFileFault({ sheet, ...fault }: FileFault, language: Language): string {
  if (sheet) return translate(PHRASES.inSheet, language, { sheet, fault: wordFileFault(fault, language) });
  const { code, line, field, column, found = [] } = fault;
  const list = (names: string[]) => names.join(language === 'zh' ? '、' : ', ');
  const reason = translate(FILE_FAULTS[code], language, { found: list(found) });
  if (field === 'file') return translate(PHRASES.inFile, language, { reason });
  const columns = column ?? list(field.split(', ').map((one) => wordColumn({ field: one }, language)));
  return translate(PHRASES.inRow, language, { line, column: columns, reason });
}

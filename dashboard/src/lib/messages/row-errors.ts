import { defineMessages } from '../i18n/define-messages.ts';

/** Why a row of an imported list is refused. */
export const rowErrors = defineMessages({
  REQUIRED: { zh: '必填，不能为空', en: 'Must not be blank' },
  INVALID_VALUE: { zh: '取值不合法', en: 'This value is not allowed' },
  TOO_LONG: {
    zh: '过长：Query 最多 500 字，URL 最多 2,000 字，名称和类目最多 200 字',
    en: 'Too long: a Query holds 500 characters, an address 2,000, a name or category 200',
  },
  BROKEN_TEXT: { zh: '含有乱码或不可见的损坏字符，请重新输入', en: 'Holds a broken character. Type it again' },
  CONFLICTING_COLUMNS: {
    zh: '有两列对应这个字段，且取值不同',
    en: 'Two columns give this field, with different values',
  },
  EXTRA_CELL: {
    zh: '这一行的单元格比表头多；含逗号的内容请加引号',
    en: 'The row has more cells than the header. Put quotes around text with a comma',
  },
  OTHER_PACKAGE: { zh: '填写的不是当前策略包', en: 'Names a package other than this one' },
  AMBIGUOUS_PACKAGE: {
    zh: '多个策略包同名，请改填 package_id',
    en: 'Several packages have this name. Give the package_id',
  },
  UNKNOWN_SOURCE: { zh: '当前策略包中没有这个 source_id', en: 'This package has no such source_id' },
  NOT_A_PLATFORM_URL: {
    zh: '不是 YouTube、TikTok 或 Instagram 的链接',
    en: 'Not an address on YouTube, TikTok or Instagram',
  },
  WRONG_PLATFORM: { zh: 'URL 的域名与平台不一致', en: 'The address is on another platform than the row says' },
  SHORT_LINK: {
    zh: '这是短链接，请打开后复制账号主页的完整链接',
    en: 'A short link. Open it and copy the profile’s full address',
  },
  VIDEO_URL: { zh: '这是视频链接，请填写账号主页', en: 'The address of a video. Give the account’s profile' },
  NOT_AN_ACCOUNT: { zh: '不是账号主页的链接', en: 'Not the address of an account’s profile' },
  DATE_CELL: {
    zh: '单元格被识别成了日期，请设为文本格式后重新输入',
    en: 'The cell became a date. Format it as text and type it again',
  },
  ROUNDED_NUMBER: {
    zh: '超过 15 位的数字已被舍入，请设为文本格式后重新输入',
    en: 'A number of over 15 digits was rounded. Format it as text and type it again',
  },
  FORMULA_ERROR: { zh: '公式的结果是错误值', en: 'The formula gives an error' },
  FORMULA_NOT_CALCULATED: {
    zh: '公式没有保存计算结果，请用 Excel 打开并重新保存',
    en: 'The formula has no saved result. Open the file in Excel and save it again',
  },
});

import { normalized } from '../../core/text.ts';
import type { GateLanguage, Label } from '../contracts/calibration.ts';

export type Column = 'domain' | 'label' | 'language' | 'labelled_by';
export type Labeller = 'human' | 'model' | 'unstated';

const fold = (text: string) =>
  normalized(text, 'NFKC')
    .toLowerCase()
    .replace(/[\s_*-]/g, '');

/** Looks a word up whatever its case, width, spaces and dashes. */
function vocabulary<Meaning extends string>(entries: [Meaning, string][]): (text: string) => Meaning | undefined {
  const meanings = new Map(entries.flatMap(([meaning, words]) => words.split(' ').map((word) => [word, meaning])));
  return (text) => meanings.get(fold(text));
}

export const columnOf = vocabulary<Column>([
  ['domain', 'domain domainname host hostname site 域名 站点 网站'],
  ['label', 'label verdict 标注 标签 标注结果 判定 判定结论 结论'],
  ['language', 'language lang 语种 语言'],
  ['labelled_by', 'labelledby labeledby labeller labeler 标注者 标注人 标注方 标注方式 标注来源'],
]);

export const labelOf = vocabulary<Label>([
  ['csr', 'csr 客户端渲染 动态'],
  ['partial', 'partial mixed 混合 混合渲染 部分'],
  ['ssr', 'ssr static 服务端渲染 服务器渲染 静态'],
]);

const plainLanguageOf = vocabulary<GateLanguage>([
  ['zh', 'zh cn chinese 中 中文 汉语 简体中文 繁体中文'],
  ['en', 'en english 英 英文 英语'],
  ['ja', 'ja jp japanese 日 日文 日语 日本語'],
  ['ko', 'ko kr korean 韩 韩文 韩语 한국어'],
]);

/** Also takes tags such as zh-CN. */
export const languageOf = (text: string): GateLanguage | undefined =>
  plainLanguageOf(text.replace(/^([a-z]{2})([-_][a-z]{2,4})+$/i, '$1'));

const statedLabellerOf = vocabulary<Labeller>([
  ['human', 'human manual 人 人工 人工标注'],
  ['model', 'model ai llm 模型 模型标注 机器'],
]);

export const labellerOf = (text: string): Labeller | undefined => (text === '' ? 'unstated' : statedLabellerOf(text));

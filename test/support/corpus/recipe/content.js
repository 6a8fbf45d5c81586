// The apps' prose is the Debian installation guide's, which exists in all four languages.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const LANGUAGES = {
  zh: {
    folder: 'zh_CN',
    script: /\p{Script=Han}{4}/u,
    sections: { guide: '指南', news: '新闻', shop: '商店', forum: '论坛', help: '帮助' },
    words: { name: '示例站点', loading: '加载中…', cookies: '本站使用 Cookie 来记住您的设置。继续浏览即表示您同意。' },
  },
  en: {
    folder: 'en',
    script: /\bthe\b/,
    sections: { guide: 'Guide', news: 'News', shop: 'Shop', forum: 'Forum', help: 'Help' },
    words: { name: 'Sample site', loading: 'Loading…', cookies: 'This site uses cookies to remember your settings.' },
  },
  ja: {
    folder: 'ja',
    script: /\p{Script=Hiragana}{2}/u,
    sections: { guide: 'ガイド', news: 'ニュース', shop: 'ショップ', forum: 'フォーラム', help: 'ヘルプ' },
    words: {
      name: 'サンプルサイト',
      loading: '読み込み中…',
      cookies: 'このサイトは設定を保存するために Cookie を使用します。',
    },
  },
  ko: {
    folder: 'ko',
    script: /\p{Script=Hangul}{3}/u,
    sections: { guide: '안내', news: '소식', shop: '상점', forum: '게시판', help: '도움말' },
    words: {
      name: '예시 사이트',
      loading: '불러오는 중…',
      cookies: '이 사이트는 설정을 기억하기 위해 쿠키를 사용합니다.',
    },
  },
};

const plain = (html) =>
  html
    .replace(/<[^>]*>|&\w+;/g, '')
    .replace(/\s+/g, ' ')
    .trim();

export function contentIn(debian, language) {
  const { folder, script, sections, words } = LANGUAGES[language];
  const guide = join(debian, 'usr/share/doc/installation-guide-amd64', folder);
  const html = readdirSync(guide)
    .filter((name) => /^ch.*\.html$/.test(name))
    .sort()
    .map((name) => readFileSync(join(guide, name), 'utf8'))
    .join('');
  const textsOf = (pattern) => [...new Set([...html.matchAll(pattern)].map((match) => plain(match[1])))];
  const paragraphs = textsOf(/<p>(.*?)<\/p>/gs).filter((text) => Buffer.byteLength(text) > 150 && script.test(text));
  const titles = textsOf(/<h[2-4] class="title"[^>]*>(.*?)<\/h[2-4]>/gs).map((title) => title.replace(/^[\d.\s]+/, ''));
  if (paragraphs.length < 250 || titles.length < 40) throw new Error(`${guide} has too little text to fill an app.`);
  return { sections, words, paragraphs, titles };
}

/** A home page, and an index and four articles in each section. No paragraph is used twice. */
export function outline({ sections, words, ...texts }, { paragraphs: length, heavyFrame }) {
  const [paragraphs, titles] = [[...texts.paragraphs], [...texts.titles]];
  const page = (path, title, links = []) => ({ path, title, paragraphs: paragraphs.splice(0, length), links });
  const linkTo = ({ path, title }) => ({ path, title });
  const articles = [];
  const indexes = Object.entries(sections).map(([section, title]) => {
    const own = [1, 2, 3, 4].map((number) => page(`/${section}/${number}/`, titles.shift()));
    articles.push(...own);
    return page(`/${section}/`, title, own.map(linkTo));
  });
  const home = page('/', words.name, articles.filter(({ path }) => path.endsWith('/1/')).map(linkTo));
  const frame = {
    ...words,
    menu: [...indexes, ...(heavyFrame ? articles : [])].map(linkTo),
    footer: paragraphs.splice(0, heavyFrame ? 40 : 1),
  };
  return { frame, pages: [home, ...indexes, ...articles], spare: paragraphs };
}

/** Eight articles of seven paragraphs. No two shelves of a language share any. */
export function shelfOf({ paragraphs, titles }, shelf) {
  return Array.from({ length: 8 }, (_, index) => {
    const place = shelf * 8 + index;
    if ((place + 1) * 7 > paragraphs.length) throw new Error(`There is too little text for shelf ${shelf}.`);
    return { id: String(101 + index), title: titles[place], paragraphs: paragraphs.slice(place * 7, (place + 1) * 7) };
  });
}

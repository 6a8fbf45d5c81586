// The other hosts that the sites' pages call on.
import { each, file, json, page, script } from '../replies.ts';

const COMMENTS = {
  en: [
    'I tried this last weekend and it worked first time, thank you.',
    'Is there a follow-up planned? The last part ends rather suddenly.',
    'Mine is an older model, and the second step was not needed at all.',
    'Bookmarked. I wish I had found this a year ago.',
    'Good piece, though I disagree with the conclusion.',
  ],
  zh: [
    '写得很清楚，照着做一次就成功了。',
    '请问第二步报错怎么办？',
    '收藏了，感谢博主分享！',
    '路过，欢迎回访交换友链。',
    '老机器上也能用，亲测有效。',
  ],
  ko: [
    '덕분에 해결했습니다. 감사합니다!',
    '다음 글도 기대할게요.',
    '저는 두 번째 단계에서 막히네요.',
    '정리가 깔끔해서 읽기 좋았어요.',
    '예전 버전에서도 되나요?',
  ],
};
const HEADLINES = {
  en: [
    'The kettle that pays for itself',
    'Drivers over 50 are switching insurer',
    'Ten coastal walks for autumn',
    'This mattress has a waiting list',
  ],
  ja: ['今だけ初回半額の野菜宅配', '話題のフライパンを試してみた', 'ふるさと納税の人気返礼品', '保険料を見直すなら今'],
};

/** One to three, which differ from page to page. */
function commentsOn({ searchParams }) {
  const [texts, number] = [COMMENTS[searchParams.get('language')], Number(searchParams.get('page'))];
  return Array.from({ length: 1 + (number % 3) }, (_, index) => ({
    name: `guest${number * 7 + index}`,
    text: texts[(number + index) % texts.length],
  }));
}

const forPages = (reply) => ({ ...reply, headers: { ...reply.headers, 'access-control-allow-origin': '*' } });

const comments = ({ url }) =>
  ({
    '/threads': () => forPages(json(commentsOn(url))),
    '/widget': () =>
      page(
        url.searchParams.get('language'),
        '',
        each(commentsOn(url), ({ name, text }) => `<p>${name}: ${text}</p>`),
      ),
    '/embed.js': () =>
      script(`document.currentScript.after(Object.assign(document.createElement('iframe'), {
        src: 'http://comments.test/widget?' + new URLSearchParams(document.currentScript.dataset),
        title: 'Comments', className: 'thread-frame', style: 'width: 100%; height: 420px; border: 0',
      }));`),
  })[url.pathname]?.();

const adverts = ({ url }) =>
  ({
    '/frames.js': script(`addEventListener('load', fill); if (document.readyState === 'complete') fill();
      function fill() {
        for (const slot of document.querySelectorAll('[data-ad-slot]:empty')) {
          const [width, height] = slot.dataset.adSlot.split('x');
          slot.append(Object.assign(document.createElement('iframe'), { src: 'http://adverts.test/creative?r=' + Math.random(), width, height }));
        }
      }`),
    '/creative': page('en', '', '<a href="/click"><img src="http://images.test/banner.png" alt="Sale"></a>'),
    '/native.js': script(`setTimeout(() => {
        const box = document.querySelector('[data-native]');
        box.innerHTML = ${JSON.stringify(HEADLINES)}[box.dataset.native].map((text, index) =>
          '<a class="promoted" rel="sponsored" href="http://adverts.test/click?' + index + '"><img width="200" height="120" src="http://images.test/offer-' + index + '.jpg">' + text + '</a>').join('');
      }, 200);`),
  })[url.pathname];

/** It turns crawlers' events away, as such services do. */
const stats = ({ url }) =>
  url.pathname === '/tag.js'
    ? script(`navigator.sendBeacon('http://stats.test/collect', location.href);
        new Image().src = 'http://stats.test/hm.gif?u=' + encodeURIComponent(location.href);
        fetch('http://stats.test/g/v2?page=' + location.pathname, { method: 'POST', keepalive: true }).catch(() => {});`)
    : forPages(json({ error: 'automated traffic' }, 403));

const GREY = file(
  'grey.svg',
  '<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="grey"/></svg>',
);
const viewer = ({ url }) =>
  page(
    'en',
    'Viewer',
    each([1, 2, 3, 4], (leaf) => `<img src="http://images.test${url.pathname}/${leaf}.jpg" alt="">`),
  );

export const THIRD_PARTIES = Object.entries({ comments, adverts, stats, viewer, images: () => GREY }).map(
  ([name, program]) => ({ domain: `${name}.test`, program }),
);

// Scripts build their content, and no ordinary link leads to it.
import { each, json, page, paragraphsOf, script } from '../replies.ts';

/** A brewery's age check. */
export function splash({ url, articles }) {
  return {
    '/': page(
      'ja',
      '白嶺酒造',
      `<div id="opening"><img src="http://images.test/hakurei.png" alt="白嶺酒造">
      <h1>雪どけの水と、百五十年。</h1>
      <p>白嶺酒造の公式サイトへようこそ。このサイトにはお酒に関する内容が含まれています。あなたは二十歳以上ですか。</p>
      <span id="yes">はい</span> <span id="no">いいえ</span>
      <p>飲酒運転は法律で禁止されています。妊娠中や授乳期の飲酒はお控えください。</p></div>
      <script src="/js/opening.js"></script>`,
    ),
    '/js/opening.js': script(`document.getElementById('yes').addEventListener('click', () => {
        document.cookie = 'adult=1';
        location.href = 'top.html';
      });`),
    '/top.html': page(
      'ja',
      '白嶺酒造',
      `<dl id="lineup"></dl><script>
        fetch('/json/lineup.json').then((answer) => answer.json()).then((items) => {
          const add = (tag, textContent) => lineup.append(Object.assign(document.createElement(tag), { textContent }));
          for (const { title, paragraphs } of items) { add('dt', title); add('dd', paragraphs[0]); }
        });
      </script>`,
    ),
    '/json/lineup.json': json(articles),
  }[url.pathname];
}

/** A public body's notice board: its introduction has links, and its rows call a function that submits a form. */
export function clickBoard({ url, articles }) {
  const [greeting, history, ...notices] = articles.toReversed();
  const frame = (body) =>
    page(
      'ko',
      '한들군 시설관리공단',
      `<div id="gnb"><a href="/">한들군 시설관리공단</a> <a href="/intro/greeting.do">인사말</a> <a href="/intro/history.do">연혁</a>
      <a href="#" onclick="location.href='/bbs/list.do'; return false;">공지사항</a></div>
      <div id="contents">${body}</div><div id="foot">본 누리집에 게시된 전자우편 주소의 자동 수집을 거부합니다.</div>
      <form name="frm" action="/bbs/view.do"><input type="hidden" name="nttId"></form>
      <script>function fn_view(id) { document.frm.nttId.value = id; document.frm.submit(); }</script>`,
    );
  const rows = (list) =>
    `<table>${each(list, ({ id, title }) => `<tr onclick="fn_view('${id}')"><td>${id}</td><td>${title}</td><td>관리자</td></tr>`)}</table>`;
  const notice = notices.find(({ id }) => id === url.searchParams.get('nttId'));
  return {
    '/': frame(
      `<h2>군민과 함께하는 공단</h2><p>체육관과 주차장, 캠핑장을 안전하고 깨끗하게 운영하여 살기 좋은 한들군을 만들어 가겠습니다.</p>${rows(notices.slice(0, 4))}`,
    ),
    '/intro/greeting.do': frame(`<h2>인사말</h2>${paragraphsOf(greeting.paragraphs)}`),
    '/intro/history.do': frame(`<h2>연혁</h2>${paragraphsOf(history.paragraphs)}`),
    '/bbs/list.do': frame(`<h2>공지사항</h2>${rows(notices)}`),
    '/bbs/detail.json': notice && json(paragraphsOf(notice.paragraphs)),
    '/bbs/view.do':
      notice &&
      frame(`<table><tr><th>내용</th><td id="nttCn"></td></tr></table>
      <script>fetch('/bbs/detail.json' + location.search).then((answer) => answer.json()).then((text) => (nttCn.innerHTML = text));</script>`),
  }[url.pathname];
}

/** A company's site on ThinkPHP without URL rewriting. */
export function queryRoutes({ url, articles }) {
  if (!['/', '/index.php'].includes(url.pathname)) return undefined;
  const about = articles.at(-1);
  const template = (body) =>
    page(
      'zh-CN',
      '恒达环保设备有限公司',
      `<div class="top"><a href="/">网站首页</a> | <a href="/index.php?s=/about">关于我们</a> | <a href="/index.php?s=/news">新闻中心</a></div>
      <div class="w1200">${body}</div><div class="bottom">恒达环保设备有限公司 专业生产除尘设备二十年 欢迎来厂考察</div>`,
    );
  const news = `<ul>${each(articles.slice(0, -1), ({ id, title }) => `<li><a href="/index.php?s=/news/${id}">${title}</a></li>`)}</ul>`;
  const [, action = '', id] = (url.searchParams.get('s') ?? '').split('/');
  const item = articles.find((other) => other.id === id);
  return {
    '': template(`<h2>公司简介</h2>${paragraphsOf(about.paragraphs.slice(0, 2))}<h2>最新动态</h2>${news}`),
    about: template(paragraphsOf(about.paragraphs)),
    api: item && json({ code: 1, data: paragraphsOf(item.paragraphs) }),
    news: template(
      item
        ? `<div class="nr"></div><script>
        const call = new XMLHttpRequest();
        call.open('GET', '/index.php?s=/api/${id}');
        call.onload = () => (document.querySelector('.nr').innerHTML = JSON.parse(call.responseText).data);
        call.send();
      </script>`
        : news,
    ),
  }[action];
}

/** An app of one page, for a host that only its `www.` name leads to. */
export function singlePage({ url, articles }) {
  return {
    '/': page('ko', '달빛 책방', '<div id="wrap"></div><script src="/static/main.js"></script>'),
    '/static/main.js': script(
      `document.getElementById('wrap').innerHTML = ${JSON.stringify(
        `<h1>달빛 책방이 고른 이달의 책</h1>${each(articles, ({ title, paragraphs }) => `<h2>${title}</h2><p>${paragraphs[0]}</p>`)}`,
      )};`,
    ),
  }[url.pathname];
}

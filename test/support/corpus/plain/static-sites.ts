// All of their content is in their HTML, and scripts add beacons, lazy images, comments and adverts.
import { each, json, page, paragraphsOf, redirect } from '../replies.ts';

/** As WordPress with a bought theme writes it. */
export function blog({ url, articles }) {
  const link = ({ id, title }) => `<a href="/archives/${id}.html">${title}</a>`;
  const picture = (id) =>
    `<img class="lazy" src="http://images.test/blank.gif" data-original="http://images.test/uploads/${id}.jpg" width="680" height="380">`;
  const theme = (title, body) =>
    page(
      'zh-CN',
      `${title} - 老周折腾记`,
      `<div id="header"><a href="/">老周折腾记</a><form action="/"><input name="s" placeholder="搜索"></form></div>
      <div id="primary">${body}</div>
      <div id="sidebar"><h3>近期文章</h3>${each(articles.slice(0, 5), link)}<div class="widget" data-ad-slot="300x250"></div></div>
      <div id="footer">本站文章均为原创，转载请注明出处。<span id="uptime"></span></div>
      <div onclick="scrollTo(0, 0)">返回顶部</div>
      <script>
        uptime.textContent = '本站已稳定运行 ' + Math.floor(Date.now() / 864e5 - 17000) + ' 天';
        function showImages() {
          for (const image of document.querySelectorAll('.lazy')) {
            if (image.getBoundingClientRect().top < innerHeight) image.src = image.dataset.original;
          }
        }
        addEventListener('scroll', showImages);
        showImages();
        fetch('/wp-admin/admin-ajax.php?action=postviews', { method: 'POST' });
      </script>
      <script async src="http://stats.test/tag.js"></script><script async src="http://adverts.test/frames.js"></script>`,
    );

  // A cached page carries a stale nonce.
  if (url.pathname === '/wp-admin/admin-ajax.php') return json(-1, 403);
  if (url.pathname === '/') {
    return theme(
      '首页',
      each(
        articles,
        (post) =>
          `<div class="post">${picture(post.id)}<h2>${link(post)}</h2><p>${post.paragraphs[0].slice(0, 70)}…</p></div>`,
      ),
    );
  }
  const post = articles.find(({ id }) => url.pathname === `/archives/${id}.html`);
  return (
    post &&
    theme(
      post.title,
      `<h1>${post.title}</h1><div class="entry-content">${picture(post.id)}${paragraphsOf(post.paragraphs)}${picture(`${post.id}-2`)}</div>
    <h3>网友留言</h3><ol class="commentlist"></ol>
    <script>
      fetch('http://comments.test/threads?language=zh&page=${post.id}').then((answer) => answer.json()).then((list) => {
        for (const { name, text } of list) {
          const item = Object.assign(document.createElement('li'), { className: 'comment' });
          item.innerHTML = '<img width="40" height="40" src="http://images.test/avatar/' + name + '">' + name + '：' + text;
          document.querySelector('.commentlist').append(item);
        }
      });
    </script>`,
    )
  );
}

/** A local paper, whose consent banner holds back nothing. */
export function newspaper({ url, articles }) {
  const pathOf = ({ id }) => `/${['news', 'sport', 'business'][id % 3]}/story-${id}`;
  const edition = (title, body) =>
    page(
      'en',
      `${title} | Fenland Courier`,
      `<div data-ad-slot="970x250"></div>
      <header><a href="/">Fenland Courier</a><nav><a href="/news">News</a> <a href="/sport">Sport</a> <a href="/business">Business</a></nav></header>
      <main>${body}<div class="around-the-web" data-native="en"></div></main>
      <footer>The Courier follows the editors' code of practice. Write to the newsdesk to have a mistake put right.</footer>
      <script>
        document.body.insertAdjacentHTML('beforeend', '<div id="cmp-container" style="position: fixed; bottom: 0"><h2>We value your privacy</h2>' +
          '<p>We and our 214 partners use cookies to personalise adverts and measure audiences. You can change your mind at any time.</p>' +
          '<button onclick="this.parentNode.remove()">I agree</button></div>');
      </script>
      ${each(['stats.test/tag.js', 'adverts.test/frames.js', 'adverts.test/native.js'], (name) => `<script async src="http://${name}"></script>`)}`,
    );

  if (url.pathname === '/news') return redirect('/');
  const story = articles.find((other) => url.pathname === pathOf(other));
  if (story) {
    return edition(
      story.title,
      `<article><h1>${story.title}</h1><img loading="lazy" src="http://images.test/press/${story.id}.jpg" width="900" height="600" alt="">
      ${paragraphsOf(story.paragraphs.slice(0, 3))}<div data-ad-slot="300x250"></div>${paragraphsOf(story.paragraphs.slice(3))}</article>
      <script async src="http://comments.test/embed.js" data-language="en" data-page="${story.id}"></script>`,
    );
  }
  if (!['/', '/sport', '/business'].includes(url.pathname)) return undefined;
  const teaser = (other) =>
    `<h3><a href="${pathOf(other)}">${other.title}</a></h3><p>${other.paragraphs[0].slice(0, 140)}</p>`;
  return edition(
    'Latest',
    each(
      articles.filter((other) => pathOf(other).startsWith(url.pathname)),
      teaser,
    ),
  );
}

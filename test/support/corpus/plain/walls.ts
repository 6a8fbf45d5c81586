// What a crawler gets in place of a site. Only a browser, or one in another country, could get further.
import { each, file, page, paragraphsOf, redirect } from '../replies.ts';

/** A broadcaster sends visitors from abroad to a letter. Its legal pages stay open. */
export function regionRedirect({ url, articles }) {
  const legal = { '/legal/terms': 'Terms of use', '/legal/privacy': 'Privacy notice' };
  const sheet = (title, texts) =>
    page(
      'en-US',
      `${title} - Prairie Nine`,
      `<div class="logo">Prairie Nine</div><div class="sheet"><h1>${title}</h1>${paragraphsOf(texts)}</div>
      <footer>${each(Object.entries(legal), ([path, name]) => `<a href="${path}">${name}</a> `)}</footer>`,
    );
  const place = Object.keys(legal).indexOf(url.pathname);
  if (place >= 0) return sheet(legal[url.pathname], articles[place].paragraphs);
  if (url.pathname !== '/international') return redirect('/international');
  return sheet('A note to our international visitors', [
    'Thank you for your interest in Prairie Nine. For more than sixty years we have brought local news, weather and high school sports to families across three states, and we are proud that people far from home still look to us.',
    'It appears that you are connecting from a country in the European Economic Area, or from another place outside the United States. Because of the agreements under which we license our programs, and of the data protection rules that apply where you are, we cannot offer our stories, live streams or archive to you at this time.',
    'We know that this is disappointing, especially for members of the armed forces and for students abroad. Our team continues to look at technical and legal options that would let us serve every reader, and we will update this page when we have more to share.',
    'If you are in the United States and believe that you reached this page by mistake, please turn off any VPN or proxy and try again. Subscribers who are traveling will not be charged for the days they are away, and can write to viewer services with any question about their account.',
  ]);
}

/** A video service gives the same notice at every address. */
export const regionNotice = () =>
  page(
    'ja',
    'そらいろ動画からのお知らせ',
    `<header>そらいろ動画</header><main><h1>海外からアクセスされているお客様へ</h1>${paragraphsOf([
      'いつもそらいろ動画をご愛顧いただき、誠にありがとうございます。',
      '当サービスで配信しております映画、ドラマ、アニメなどの作品は、権利者との契約により、視聴できる範囲が日本国内に限られております。このため、お客様が現在接続されている国や地域には、作品の一覧や番組表を含むすべてのサービスの提供を見合わせております。',
      '月額プランをご契約中のお客様は、ご帰国後、これまでと同じアカウントで引き続きお楽しみいただけます。長期の滞在を予定されている場合は、休止のお手続きを承りますので、登録されたメールアドレスから窓口までご連絡ください。保有されているポイントの有効期限は、休止の期間に応じて延長いたします。',
      '国内にいらっしゃるにもかかわらずこの画面が表示される場合は、会社や学校の回線が海外を経由している可能性があります。別の回線に切り替えてから、あらためてお試しください。',
      'ご不便をおかけいたしますが、何とぞご理解くださいますようお願い申し上げます。',
    ])}</main><footer>株式会社そらいろメディア</footer>`,
  );

/** A CDN's challenge, which waits for a person's click. */
export const challenge = ({ url }) =>
  page(
    'en-US',
    'Just a moment...',
    `<div class="main-wrapper" role="main"><h1>${url.hostname}</h1><div id="stage"></div>
    <noscript>Enable JavaScript and cookies to continue</noscript></div>
    <div role="contentinfo">Ray ID: <code>8f3c1a7be2d94c10</code></div>
    <script>
      stage.innerHTML = '<p>Verify you are human by completing the action below.</p><input type="checkbox">' +
        '<p>' + location.hostname + ' needs to review the security of your connection before proceeding.</p>';
    </script>`,
    403,
  );

/** A firewall's challenge, which any browser passes: a script sets a cookie and loads the page again. */
export function cookieChallenge({ url, headers, articles }) {
  if (!headers.cookie?.includes('clearance=42')) {
    const check = `<script>document.cookie = 'clearance=' + 6 * 7 + '; path=/'; location.reload();</script>`;
    return { ...file('check.html', check), status: 403 };
  }
  const portal = (body) => page('zh-CN', '临川市公共资源交易网', `<h1>临川市公共资源交易网</h1>${body}`);
  if (url.pathname === '/') {
    return portal(
      `<ul class="notices">${each(articles, ({ id, title }) => `<li><a href="/jyxx/${id}.shtml">${title}</a></li>`)}</ul>`,
    );
  }
  const notice = articles.find(({ id }) => url.pathname === `/jyxx/${id}.shtml`);
  return notice && portal(`<h2>${notice.title}</h2>${paragraphsOf(notice.paragraphs)}`);
}

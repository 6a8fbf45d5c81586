export const metadata = { title: '깊이 읽기' };

export default function Layout({ children }) {
  return (
    <html lang="ko">
      <body style={{ margin: 0 }}>
        <nav style={{ position: 'fixed' }}>
          <a href="/">깊이 읽기</a>
        </nav>
        {children}
        <footer>기획 취재팀이 만드는 인터랙티브 기사입니다. 무단 전재와 재배포를 금합니다.</footer>
      </body>
    </html>
  );
}

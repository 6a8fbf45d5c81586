import Link from 'next/link';
import albums from '../../next-pictures-ja.json';

export const metadata = { title: '森川写真事務所' };

export default function Layout({ children }) {
  return (
    <html lang="ja">
      <body style={{ display: 'flex' }}>
        <aside>
          <Link href="/">森川写真事務所</Link>
          <ul>
            {albums.map(({ id, title }) => (
              <li key={id}>
                <Link href={`/works/${id}/`}>{title}</Link>
              </li>
            ))}
          </ul>
          <small>掲載している写真の無断使用はご遠慮ください。</small>
        </aside>
        <main>{children}</main>
      </body>
    </html>
  );
}

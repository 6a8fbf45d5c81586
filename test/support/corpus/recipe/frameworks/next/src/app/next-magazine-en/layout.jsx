import Link from 'next/link';
import Script from 'next/script';

export const metadata = { title: 'The Workbench' };

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <header>
          <Link href="/">The Workbench</Link>
          <p>Long reads for people who fix things</p>
        </header>
        <div id="top-banner" data-ad-slot="728x90" />
        <main>{children}</main>
        <footer>
          Published on Thursdays by Workbench Media Ltd. Letters are welcome and may be edited for length.
        </footer>
        <div id="modal-root" />
        <Script src="http://stats.test/tag.js" />
        <Script src="http://adverts.test/frames.js" />
      </body>
    </html>
  );
}

import Image from 'next/image';
import Link from 'next/link';
import stories from '../../next-magazine-en.json';

export default function Home() {
  return stories.map(({ id, title, paragraphs }) => (
    <article key={id}>
      <Image src={`http://images.test/covers/${id}.jpg`} width={480} height={270} alt="" />
      <h2>
        <Link href={`/stories/${id}/`}>{title}</Link>
      </h2>
      <p>{paragraphs[0].slice(0, 160)}…</p>
    </article>
  ));
}

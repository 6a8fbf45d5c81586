import Image from 'next/image';
import stories from '../../../../next-magazine-en.json';
import { Comments } from './comments.jsx';

export const generateStaticParams = () => stories.map(({ id }) => ({ id }));

export default async function Story({ params }) {
  const { id } = await params;
  const { title, paragraphs } = stories.find((story) => story.id === id);
  return (
    <>
      <article>
        <h1>{title}</h1>
        <Image src={`http://images.test/covers/${id}.jpg`} width={960} height={540} alt={title} />
        {paragraphs.map((text) => (
          <p key={text}>{text}</p>
        ))}
        <Image src={`http://images.test/figures/${id}.jpg`} width={960} height={540} alt="" />
      </article>
      <div data-ad-slot="300x250" />
      <Comments id={id} />
    </>
  );
}

import stories from '../../../../next-scroll-ko.json';
import { Chapters } from './chapters.jsx';

export const generateStaticParams = () => stories.map(({ id }) => ({ id }));

export default async function Story({ params }) {
  const { id } = await params;
  const { title, paragraphs } = stories.find((story) => story.id === id);
  return (
    <>
      <section style={{ height: '100vh', background: `url(http://images.test/scenes/${id}.jpg)` }}>
        <h1>{title}</h1>
      </section>
      <section style={{ height: '100vh' }}>
        <p>{paragraphs[0]}</p>
      </section>
      <Chapters id={id} />
    </>
  );
}

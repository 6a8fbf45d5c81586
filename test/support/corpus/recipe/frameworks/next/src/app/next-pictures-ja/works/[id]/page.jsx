import albums from '../../../../next-pictures-ja.json';
import { Album } from '../../album.jsx';

export const generateStaticParams = () => albums.map(({ id }) => ({ id }));

export default async function Work({ params }) {
  const { id } = await params;
  const { title, paragraphs } = albums.find((album) => album.id === id);
  return (
    <>
      <h1>{title}</h1>
      <p>{paragraphs[0]}</p>
      <Album id={id} />
    </>
  );
}

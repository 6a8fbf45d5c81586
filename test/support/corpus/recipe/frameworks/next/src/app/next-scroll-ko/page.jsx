import stories from '../../next-scroll-ko.json';

export default function Home() {
  return (
    <ol>
      {stories.map(({ id, title, paragraphs }) => (
        <li key={id}>
          <a href={`/interactive/${id}/`}>
            <strong>{title}</strong>
            <span>{paragraphs[0].slice(0, 60)}</span>
          </a>
        </li>
      ))}
    </ol>
  );
}

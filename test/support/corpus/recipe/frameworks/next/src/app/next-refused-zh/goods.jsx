'use client';
import { useJson } from '../../use-json.js';

const Grey = () => <div className="animate-pulse rounded bg-gray-200" style={{ height: 320 }} />;

export function Floor() {
  const goods = useJson('/api/goods.json');
  return (
    goods?.map(({ id, title, summary }) => (
      <dl key={id}>
        <dt>{title}</dt>
        <dd>{summary}</dd>
      </dl>
    )) ?? <Grey />
  );
}

export function Detail({ id }) {
  const item = useJson(`/api/goods/${id}.json`);
  return item?.paragraphs.map((text) => <p key={text}>{text}</p>) ?? <Grey />;
}

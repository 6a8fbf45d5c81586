'use client';
import { useJson } from '../../../../use-json.js';

export function Comments({ id }) {
  const comments = useJson(`http://comments.test/threads?language=en&page=${id}`);
  return (
    <section id="comments">
      <h2>Comments</h2>
      {comments?.map(({ name, text }) => (
        <p key={name}>
          <b>{name}</b> {text}
        </p>
      )) ?? <p>Loading comments…</p>}
    </section>
  );
}

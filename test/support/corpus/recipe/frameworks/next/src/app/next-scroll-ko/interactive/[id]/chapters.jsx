'use client';
import { useEffect, useRef, useState } from 'react';
import { useJson } from '../../../../use-json.js';

export function Chapters({ id }) {
  const edge = useRef();
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(([entry]) => entry.isIntersecting && setNear(true));
    observer.observe(edge.current);
    return () => observer.disconnect();
  }, []);
  const chapters = useJson(isNear ? `/api/${id}.json` : null);
  return (
    <div ref={edge} style={{ minHeight: 200 }}>
      {chapters?.map((text) => (
        <section key={text} className="chapter">
          {text}
        </section>
      ))}
    </div>
  );
}

'use client';
import Image from 'next/image';
import { useJson } from '../../use-json.js';

export function Album({ id }) {
  const photos = useJson(`/api/albums/${id}.json`) ?? [];
  return (
    <div className="masonry">
      {photos.map((src) => (
        <Image key={src} src={src} width={300} height={200} alt="" />
      ))}
    </div>
  );
}

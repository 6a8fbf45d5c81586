import { Album } from './album.jsx';

export default function Home() {
  return (
    <>
      <h1>最近の仕事</h1>
      <p>金沢を拠点に、建築と工芸、そこで働く人たちを撮っています。撮影のご相談は随時お受けしています。</p>
      <Album id="108" />
    </>
  );
}

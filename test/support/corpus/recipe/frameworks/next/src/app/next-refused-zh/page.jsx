import { Floor } from './goods.jsx';

export default function Home() {
  return (
    <>
      <h1>产地直供，每天上新</h1>
      <p>我们走遍全国的田间与工坊，只把自己愿意用的好东西带给你。</p>
      <h2>今日推荐</h2>
      <Floor />
    </>
  );
}

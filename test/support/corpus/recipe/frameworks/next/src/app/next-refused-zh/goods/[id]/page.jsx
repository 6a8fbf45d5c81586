import goods from '../../../../next-refused-zh.json';
import { Detail } from '../../goods.jsx';

export const generateStaticParams = () => goods.map(({ id }) => ({ id }));

export default async function Item({ params }) {
  const { id } = await params;
  const { title } = goods.find((item) => item.id === id);
  return (
    <>
      <div className="text-sm">首页 › 全部商品 › {title}</div>
      <h1>{title}</h1>
      <div>商品编号：QH{id}</div>
      <h2>商品详情</h2>
      <Detail id={id} />
    </>
  );
}

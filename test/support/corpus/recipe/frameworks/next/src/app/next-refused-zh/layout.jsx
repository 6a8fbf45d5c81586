import Link from 'next/link';
import goods from '../../next-refused-zh.json';

export const metadata = { title: '青禾优选' };

export default function Layout({ children }) {
  return (
    <html lang="zh-CN">
      <body>
        <div className="flex h-8 bg-gray-100 text-xs">
          您好，欢迎来到青禾优选！全场满九十九元包邮，新人首单立减十元。
        </div>
        <div className="flex gap-4 border-b">
          <Link href="/">首页</Link>
          {goods.map(({ id, title }) => (
            <Link key={id} href={`/goods/${id}/`}>
              {title}
            </Link>
          ))}
        </div>
        <div className="mx-auto max-w-6xl">{children}</div>
        <div className="mt-12 text-center text-gray-500">
          <p>正品保障 七天无理由退货 四十八小时内发货 客服时间：每天九点至二十一点</p>
          <p>青禾优选电子商务有限公司 版权所有 增值电信业务经营许可证 食品经营许可证</p>
        </div>
      </body>
    </html>
  );
}

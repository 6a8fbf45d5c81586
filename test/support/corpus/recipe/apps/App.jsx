// Compiled for React and for Preact. The frame is plain <div>s, so nothing marks it as boilerplate.
const Links = ({ links, base }) => (
  <ul>
    {links.map(({ path, title }) => (
      <li key={path}>
        <a href={base + path}>{title}</a>
      </li>
    ))}
  </ul>
);
const Paragraphs = ({ texts }) => texts.map((text) => <p key={text}>{text}</p>);

export const App = ({ frame, page, base = '' }) => (
  <>
    <div className="top">
      <a href={`${base}/`}>{frame.name}</a>
      <Links links={frame.menu} base={base} />
    </div>
    {page ? (
      <div className="page">
        <h1>{page.title}</h1>
        <Paragraphs texts={page.paragraphs} />
        <Links links={page.links} base={base} />
      </div>
    ) : (
      <div className="page">{frame.loading}</div>
    )}
    <div className="bottom">
      <Paragraphs texts={frame.footer} />
    </div>
  </>
);

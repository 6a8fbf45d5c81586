<!-- @component The body of a digest or an alert, in the reader's language. -->
<script lang="ts">
  import type { Worded } from '$core/subscription-wording';
  import QueryTable from './QueryTable.svelte';

  let { worded, target, onopen }: { worded: Worded; target?: '_blank'; onopen?: () => void } = $props();
</script>

<div class="message">
  <div>
    {#each worded.summary as line, index (index)}<p class={{ muted: index > 0 }}>{line}</p>{/each}
  </div>
  {#if worded.table}
    <table>
      <thead>
        <tr>
          {#each worded.table.head as cell (cell)}<th scope="col">{cell}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each worded.table.rows as [name, ...cells] (name)}
          <tr>
            <th scope="row">{name}</th>
            {#each cells as cell, index (index)}<td>{cell}</td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
  {#each worded.sections as { title, lines } (title)}
    <div>
      <h3>{title}</h3>
      <ul>
        {#each lines as { text, path }, index (index)}<li>
            <a href={path} {target} onclick={onopen}>{text}</a>
          </li>{/each}
      </ul>
    </div>
  {/each}
  {#each worded.queries as query (query.path)}<QueryTable {query} {target} {onopen} />{/each}
  <div>
    {#each worded.notes as note (note)}<p class="small muted">{note}</p>{/each}
    <a href={worded.link.path} {target} onclick={onopen}>{worded.link.text} →</a>
  </div>
</div>

<style>
  .message {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    overflow-wrap: anywhere;
  }
  div:empty {
    display: none;
  }
  table {
    width: min(100%, 480px);
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
    overflow-wrap: normal;
  }
  th,
  td {
    padding: 4px 0 4px 8px;
    border-bottom: 1px solid var(--border);
    font-weight: 400;
    text-align: end;
  }
  thead th,
  h3 {
    font-size: 0.8125rem;
    font-weight: 600;
  }
  th:first-child {
    padding-left: 0;
    text-align: start;
  }
  ul {
    display: grid;
    gap: 4px;
    padding-left: 18px;
    list-style: disc;
  }
</style>

<script lang="ts">
  import type { SqlSchema, Wording } from '$core/contracts/sql';
  import type { Resource } from '$lib/api/resource.svelte';
  import { locale } from '$lib/i18n/locale';
  import { sql } from '$lib/messages/sql';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Entry from './Entry.svelte';

  interface Props {
    schema: Resource<SqlSchema>;
    oninsert: (name: string) => void;
    onopen: (query: string) => void;
  }
  let { schema, oninsert, onopen }: Props = $props();
  let keyword = $state('');

  const matches = ({ name, description }: { name: string; description: Wording }) =>
    `${name} ${description[locale.current]}`.toLowerCase().includes(keyword.trim().toLowerCase());
  const found = $derived(
    (schema.data?.views ?? [])
      .map((view) => (matches(view) ? view : { ...view, columns: view.columns.filter(matches) }))
      .filter(({ columns }) => columns.length > 0),
  );
</script>

<input type="search" aria-label={sql.searchSchema()} placeholder={sql.searchSchema()} bind:value={keyword} />
<Loaded resource={schema}>
  <div class="views small">
    {#each found as view (view.name)}
      <details open={keyword.trim() !== ''}>
        <summary><code>{view.name}</code><span class="muted">{view.description[locale.current]}</span></summary>
        <div class="columns">
          <Entry onclick={() => onopen(`SELECT *\nFROM ${view.name}\nLIMIT 100`)}>
            <span class="link">{sql.selectAll()}</span>
          </Entry>
          {#each view.columns as { name, type, description } (name)}
            <Entry title={sql.insert({ name })} onclick={() => oninsert(name)}>
              <span class="row spread"><code>{name}</code><code class="muted">{type}</code></span>
              <span class="muted">{description[locale.current]}</span>
            </Entry>
          {/each}
        </div>
      </details>
    {:else}
      <Empty title={sql.noMatch()} />
    {/each}
  </div>
</Loaded>

<style>
  .views {
    max-height: 36rem;
    overflow-y: auto;
  }
  summary {
    padding: 6px 0;
    outline-offset: -2px;
    cursor: pointer;
  }
  summary code {
    font-weight: 600;
  }
  summary span {
    display: block;
    padding-left: 14px;
  }
  .columns {
    margin-left: 4px;
    border-left: 1px solid var(--border);
  }
  .row {
    row-gap: 0;
  }
  .link {
    color: var(--accent);
  }
</style>

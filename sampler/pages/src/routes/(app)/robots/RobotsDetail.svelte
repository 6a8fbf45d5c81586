<script lang="ts">
  import { Resource } from '$lib/api/resource.svelte';
  import { DASH } from '$lib/i18n/format';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Table from '$lib/ui/Table.svelte';
  import Columns from '$sampler/Columns.svelte';
  import { api } from '$sampler/api';
  import { robots } from '$sampler/messages/lists';
  import { terms } from '$sampler/messages/vocabulary';
  import SiteText from '$sampler/SiteText.svelte';

  let { domain }: { domain: string } = $props();

  // A file may hold 500 KiB, and changes once a day at most.
  const copy = new Resource(() => api.endpoint('/robots/{domain}', { path: { domain } }), { refreshMs: false });
</script>

<Loaded resource={copy} height={80}>
  {#snippet children({ url, text, rules })}
    <div class="stack">
      <p><ExternalLink {url} /> · <a href="/domains/{encodeURIComponent(domain)}">{terms.verdict()}</a></p>
      {#if text}
        <Columns>
          <SiteText label={robots.file()}><code>{text}</code></SiteText>
          {#if rules.length > 0}
            <div class="card groups">
              <Table label={robots.rules()} rows={rules}>
                {#snippet head()}
                  <th>{robots.userAgents()}</th>
                  <th>{robots.allow()}</th>
                  <th>{robots.disallow()}</th>
                {/snippet}
                {#snippet row({ user_agents, allow, disallow })}
                  {#each [user_agents, allow, disallow] as lines, index (index)}
                    <td><code>{lines.join('\n') || DASH}</code></td>
                  {/each}
                {/snippet}
              </Table>
            </div>
          {/if}
        </Columns>
      {:else}
        <p class="muted">{robots.emptyFile()}</p>
      {/if}
    </div>
  {/snippet}
</Loaded>

<style>
  .groups > :global(div) {
    max-height: 14rem;
  }
  td {
    vertical-align: top;
  }
  td code {
    white-space: pre;
  }
</style>

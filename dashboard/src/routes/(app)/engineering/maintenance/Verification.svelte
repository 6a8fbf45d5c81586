<script lang="ts">
  import { onDestroy } from 'svelte';
  import type { Verification } from '$core/contracts/maintenance';
  import { verifyInPieces } from '$core/verify-in-pieces';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { figureName } from '$lib/messages/funnel';
  import { checks, maintenance } from '$lib/messages/maintenance';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import LongTable from '../LongTable.svelte';

  const CLAIMS = new Map(Object.entries(checks));

  const action = new Action({ inline: true });
  let result = $state.raw<Verification>();
  let progress = $state.raw<{ number: number; count: number }>();
  const leaving = new AbortController();
  onDestroy(() => leaving.abort());

  async function verify() {
    result = undefined;
    progress = undefined;
    const { pieces } = await api.post('/system/verify:plan');
    result = await verifyInPieces(pieces, (body, index) => {
      progress = { number: index + 1, count: pieces.length };
      return api.post('/system/verify:piece', { body, signal: leaving.signal });
    });
  }
</script>

<Card title={maintenance.verification()} hint={maintenance.verifyHint()}>
  {#snippet actions()}
    <Button variant="primary" busy={action.busy} onclick={() => action.run({ call: verify })}>
      {action.busy ? maintenance.verifying() : maintenance.verify()}
    </Button>
  {/snippet}
  {#if action.error}
    <Notice tone="bad">{action.error}</Notice>
  {:else if action.busy && progress}
    <p class="small" role="status">{maintenance.verifyingPiece(progress)}</p>
  {:else if result}
    {const failed = $derived(result.checks.filter((check) => check.differing_subjects > 0).length)}
    {#if result.is_consistent}
      <Notice tone="good">{maintenance.consistent({ count: result.checks.length })}</Notice>
    {:else}
      <Notice tone="bad">{maintenance.inconsistent({ count: failed })}</Notice>
    {/if}
    <ul class="small">
      {#each result.checks as { name, claim, differing_subjects: count, differences } (name)}
        {const label = $derived(CLAIMS.get(name)?.() ?? claim)}
        <li>
          <p>
            {label}
            <Badge tone={count ? 'bad' : 'good'}>{count ? maintenance.differ({ count }) : maintenance.holds()}</Badge>
          </p>
          {#if differences.length > 0}
            <div class="card">
              <LongTable {label} rows={differences} size={10}>
                {#snippet head()}
                  <th>{maintenance.subject()}</th>
                  <th>{maintenance.figure()}</th>
                  <th class="number">{maintenance.expected()}</th>
                  <th class="number">{maintenance.actual()}</th>
                {/snippet}
                {#snippet row({ subject, figure, expected, actual })}
                  <td><code>{subject}</code></td>
                  <td title={figure}>{figureName(figure)}</td>
                  <td class="number">{expected ?? maintenance.noRow()}</td>
                  <td class="number">{actual ?? maintenance.noRow()}</td>
                {/snippet}
              </LongTable>
            </div>
          {/if}
        </li>
      {/each}
    </ul>
  {:else}
    <span class="muted">{action.busy ? maintenance.verifying() : maintenance.notVerified()}</span>
  {/if}
</Card>

<style>
  ul {
    margin-top: 8px;
    list-style: none;
  }
  li + li {
    border-top: 1px solid var(--border);
  }
  p {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    padding: 7px 0;
  }
  .card {
    margin-bottom: 12px;
  }
</style>

<script lang="ts">
  import { api, ApiError } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { trace, videos } from '$lib/messages/videos';
  import DataAge from '$lib/monitoring/DataAge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Field from '$lib/ui/Field.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import { getParam, setParams } from '$lib/url-state';
  import VideoList from '$lib/videos/VideoList.svelte';
  import VideoOutcome from '$lib/videos/VideoOutcome.svelte';

  const url = $derived(getParam('url'));
  let typed = $derived(url ?? '');
  const list = new PagedList('trace', (page) =>
    url ? api.endpoint('/videos:trace', { query: { url, status: 'all', ...page } }) : null,
  );

  const refusal = $derived.by(() => {
    const { error } = list;
    if (!url || !(error instanceof ApiError) || error.code !== 'NOT_A_VIDEO_URL') return undefined;
    const { reason } = error.details as { reason: 'no_video' | 'unknown_site' };
    return trace[reason]();
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void setParams({ url: typed.trim() });
  }
</script>

<PageTitle title={trace.title()} />
<div class="stack">
  <div>
    <h1>{trace.title()}</h1>
    <p class="muted">{trace.hint()}</p>
  </div>
  <Card title={trace.title()} hideTitle>
    <form onsubmit={submit}>
      <Field
        label={trace.url()}
        bind:value={typed}
        hint={trace.urlHint()}
        error={refusal}
        inputmode="url"
        maxlength={4096}
        required
      />
      <Button type="submit" variant="primary">{trace.submit()}</Button>
    </form>
  </Card>
  {#if url && !refusal}
    <VideoList title={trace.fetches()} hint={videos.order()} {list} empty={trace.never()}>
      {#snippet actions()}<DataAge resource={list} />{/snippet}
      {#snippet outcome(video)}<VideoOutcome {video} />{/snippet}
    </VideoList>
  {/if}
</div>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: 8px;
  }
  /* Level with the input, under the field's label. */
  form :global(button) {
    margin-top: calc(1lh + 5px);
  }
</style>

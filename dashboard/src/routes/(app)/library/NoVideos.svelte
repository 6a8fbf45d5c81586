<!-- @component Why the list is empty, and the way on from there. -->
<script lang="ts">
  import { assetKeyOf } from '$core/platforms/index';
  import { library, libraryFilters } from '$lib/messages/library';
  import Button from '$lib/ui/Button.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import { getParam, hrefWith } from '$lib/url-state';
  import { libraryVideoPath } from '$lib/videos/video-paths';
  import { isFiltered, removeFilters, type Filters } from './view';

  let { filters }: { filters: Filters } = $props();
  const pastedKey = $derived(filters.keyword && assetKeyOf(filters.keyword));
</script>

{#if getParam('videos_page')}
  <Empty title={library.pastTheEnd()}>
    <Button href={hrefWith({ videos_page: undefined })}>{library.firstPage()}</Button>
  </Empty>
{:else if pastedKey}
  <Empty title={library.isAddress()}>
    <Button variant="primary" href={libraryVideoPath(pastedKey)}>{library.openVideo()}</Button>
  </Empty>
{:else if isFiltered(filters)}
  <Empty title={library.noMatch()} hint={library.noMatchHint()}>
    <Button onclick={() => removeFilters()}>{libraryFilters.clear()}</Button>
  </Empty>
{:else}
  <Empty title={library.empty()} hint={library.emptyHint()}><Button href="/">{library.toPackages()}</Button></Empty>
{/if}

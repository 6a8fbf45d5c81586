<script lang="ts">
  import type { WorkbookResult } from '$core/contracts/imports';
  import type { PackagePreview } from '$core/contracts/package-actions';
  import { importing } from '$lib/messages/importing';
  import { shell } from '$lib/messages/shell';
  import BulkPackagesDialog from '$lib/packages/BulkPackagesDialog.svelte';
  import ImportForm from '$lib/packages/ImportForm.svelte';
  import ImportPackages from '$lib/packages/ImportPackages.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';

  let imported = $state.raw<WorkbookResult>();
  let isPublishing = $state(false);
  /** Those that are still to be published. */
  let packageIds = $state.raw<string[]>([]);
  const awaitsPublish = $derived(packageIds.length > 0);

  function show(result?: WorkbookResult) {
    imported = result;
    // Deletions, priorities and periods leave nothing in a draft.
    packageIds =
      result?.packages.flatMap(({ package_id, draft_rows }) => (package_id && draft_rows > 0 ? package_id : [])) ?? [];
  }

  function keepUnpublished(leftOut: PackagePreview[]) {
    packageIds = leftOut.filter(({ refusal }) => refusal?.code !== 'NOTHING_TO_PUBLISH').map((pack) => pack.package_id);
  }
</script>

<PageTitle title={shell.importPackages()} />
<div class="stack flow">
  <h1>{shell.importPackages()}</h1>
  {#if imported}
    <Card title={importing.done()} hint={awaitsPublish ? importing.doneHint() : undefined}>
      <div class="stack">
        <ImportPackages result={imported} />
        <div class="row">
          {#if awaitsPublish}
            <Button variant="primary" onclick={() => (isPublishing = true)}>
              {importing.publish({ count: packageIds.length })}
            </Button>
          {/if}
          <Button onclick={() => show()}>{importing.another()}</Button>
          <Button variant="quiet" href="/">{shell.backToOverview()}</Button>
        </div>
      </div>
    </Card>
  {:else}
    <Card title={importing.title()} hint={importing.workbookHint()}><ImportForm onworkbook={show} /></Card>
  {/if}
</div>
{#if isPublishing}
  <BulkPackagesDialog action="publish" {packageIds} onclose={() => (isPublishing = false)} ondone={keepUnpublished} />
{/if}

<style>
  .flow {
    width: 100%;
    max-width: 60rem;
    margin: 0 auto;
  }
</style>

<!-- @component The data calls that failed while a page was rendered, and which of them the judge passed over. -->
<script lang="ts">
  import type { FailedCall } from '$contracts/judgement';
  import { evidence } from '$sampler/messages/evidence';
  import { terms } from '$sampler/messages/vocabulary';

  let { calls }: { calls: FailedCall[] } = $props();
</script>

<ul aria-label={evidence.failedCalls()}>
  {#each calls as { url, status, may_be_content }, index (index)}
    <li class={{ muted: !may_be_content }}>
      <strong>{status ?? terms.noAnswer()}</strong>
      {url}
      {#if !may_be_content}· {evidence.notContent()}{/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
    overflow-wrap: anywhere;
  }
</style>

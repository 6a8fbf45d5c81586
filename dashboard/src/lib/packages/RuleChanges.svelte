<!-- @component What a draft changes in one business rule. -->
<script lang="ts">
  import { ruleSettings } from '$lib/messages/rule-settings';
  import type { RuleChange } from './business-rule-text';

  let { changes }: { changes: RuleChange[] } = $props();
</script>

{#each changes as { setting, before, after, isList } (setting)}
  <p class={{ small: setting !== 'enabled' }}>
    {#if setting !== 'enabled'}<span class="muted">{ruleSettings[setting]()}:</span>{/if}
    {#if before}<del class="muted">{before}</del>{isList ? '' : ' →'}{/if}
    {#if after}<ins>{isList ? '+ ' : ''}{after}</ins>{/if}
  </p>
{/each}

<style>
  p {
    overflow-wrap: anywhere;
  }
  ins {
    text-decoration: none;
  }
</style>

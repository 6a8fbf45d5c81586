<!-- @component A form that saves some of a package's settings to its draft. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { UserName } from '$core/contracts/people';
  import { config } from '$lib/messages/config';
  import Button from '$lib/ui/Button.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { nameOf, showSetting } from './settings';
  import type { SettingsEditor } from './settings-editor.svelte';

  interface Props {
    editor: SettingsEditor;
    users?: UserName[];
    /** Why the values cannot be saved as they are. */
    obstacle?: string;
    children: Snippet;
  }
  let { editor, users = [], obstacle, children }: Props = $props();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void editor.save();
  }
</script>

<form class="stack" onsubmit={submit}>
  {@render children()}
  {#if editor.action.error}
    <Notice tone="bad">
      {editor.action.error}
      {#each editor.conflicts as { setting, theirs } (setting)}
        <br />{config.conflictValue({ field: nameOf(setting), value: showSetting(setting, theirs, users) })}
      {/each}
    </Notice>
  {/if}
  {#if obstacle}<Notice tone="warn">{obstacle}</Notice>{/if}
  <div class="row">
    <Button
      type="submit"
      variant={editor.isDirty ? 'primary' : 'secondary'}
      disabled={!editor.isDirty || Boolean(obstacle)}
      busy={editor.action.busy}
    >
      {editor.conflicts.length > 0 ? config.saveMine() : config.save()}
    </Button>
    {#if editor.isDirty}<Button variant="quiet" onclick={() => editor.revert()}>{config.revert()}</Button>{/if}
  </div>
</form>

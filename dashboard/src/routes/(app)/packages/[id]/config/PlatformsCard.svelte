<script lang="ts">
  import { PLATFORMS, type Platform } from '$core/vocabulary';
  import { config, settingNames } from '$lib/messages/config';
  import { platforms } from '$lib/messages/vocabulary';
  import type { SettingsEditor } from '$lib/packages/settings-editor.svelte';
  import SettingsForm from '$lib/packages/SettingsForm.svelte';
  import Card from '$lib/ui/Card.svelte';

  let { editor }: { editor: SettingsEditor } = $props();

  const isEnabled = (platform: Platform) => editor.values.enabled_platforms.includes(platform);
  const enable = (changed: Platform, on: boolean) =>
    editor.set(
      'enabled_platforms',
      PLATFORMS.filter((platform) => (platform === changed ? on : isEnabled(platform))),
    );
</script>

<Card title={settingNames.enabled_platforms()} hint={config.platformsHint()}>
  <SettingsForm {editor}>
    <div class="row" style:gap="8px 24px">
      {#each PLATFORMS as platform (platform)}
        <label class="row">
          <input type="checkbox" bind:checked={() => isEnabled(platform), (on) => enable(platform, on)} />
          {platforms[platform]()}
        </label>
      {/each}
    </div>
  </SettingsForm>
</Card>

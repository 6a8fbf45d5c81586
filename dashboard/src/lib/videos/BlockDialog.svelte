<!-- @component Blocks videos or an author. The server counts first, and the question names that count. -->
<script lang="ts">
  import { toast } from 'svelte-sonner';
  import type { BlockRequest } from '$core/contracts/blocks';
  import type { LibraryVideo } from '$core/contracts/library';
  import { PLATFORMS, type Platform } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { addRefusals } from '$lib/api/describe-error';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { blockRefusals, blocks } from '$lib/messages/blocks';
  import { platforms, terms } from '$lib/messages/vocabulary';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Options from '$lib/ui/Options.svelte';
  import Select from '$lib/ui/Select.svelte';
  import DeleteFilesDialog from './DeleteFilesDialog.svelte';

  addRefusals(blockRefusals);

  type Named = Pick<LibraryVideo, 'asset_key'> & Partial<Pick<LibraryVideo, 'platform' | 'author' | 'author_id'>>;

  interface Props {
    /** The videos to block, or what the user is to type. Of a single video, the author is offered too. */
    videos: Named[] | 'pasted' | 'author';
    /** Called once they are blocked, before `onclose`. */
    ondone?: () => void;
    onclose: () => void;
  }
  let { videos, ondone, onclose }: Props = $props();

  let typed = $state('');
  let platform = $state<Platform>(PLATFORMS[0]);
  let reason = $state('');
  let takesAuthor = $state(false);
  let deletesFiles = $state(false);
  let blockIds = $state<string[]>();

  const only = $derived(typeof videos !== 'string' && videos.length === 1 ? videos[0] : undefined);
  // An address names its platform. A handle may look like a host, but has no slash.
  const isAddress = $derived(typed.includes('/'));
  const title = $derived(
    typeof videos === 'string'
      ? blocks[videos === 'author' ? 'blockAuthor' : 'blockVideos']()
      : blocks.blockThese({ count: videos.length }),
  );

  function named(): Pick<BlockRequest, 'urls' | 'account_url' | 'author_id' | 'platform'> {
    if (videos === 'pasted') return { urls: typed };
    if (videos === 'author') return isAddress ? { account_url: typed } : { platform, author_id: typed };
    if (takesAuthor && only?.author_id) return { platform: only.platform, author_id: only.author_id };
    return { urls: videos.map(({ asset_key }) => asset_key) };
  }

  // The page may reload its videos while the question is open.
  let counted: ReturnType<typeof named>;
  async function countThenAsk() {
    counted = named();
    const tried = await api.post('/blocked-videos', { body: { ...counted, dry_run: true } });
    const { added_count, already_blocked_count: already, removed_video_count: count } = tried;
    const question = { effect: blocks.effect({ count }), verb: blocks.block(), danger: true };
    const author = counted.author_id ?? counted.account_url;
    if (added_count === 0 && tried.skipped_lines.length === 0) return undefined;
    if (author) {
      return {
        ...question,
        title: blocks.authorQuestion({ author }),
        warning: count === 0 ? blocks.unknownAuthor() : null,
      };
    }
    const [text] = tried.skipped_lines;
    const warning = joinSentences([
      ...(already > 0 ? [blocks.someAlready({ count: already })] : []),
      ...(text ? [blocks.skipped({ count: tried.skipped_lines.length, text })] : []),
    ]);
    return { ...question, title: blocks.videosQuestion({ count: added_count }), warning };
  }

  let madeIds: string[] | undefined;
  async function block() {
    const done = await api.post('/blocked-videos', { body: { ...counted, reason, confirm: true } });
    toast.success(done.added_count > 0 ? blocks.done({ count: done.removed_video_count }) : blocks.allAlready());
    madeIds = done.items.map(({ block_id }) => block_id);
  }

  function goOn() {
    if (madeIds && deletesFiles) blockIds = madeIds;
    else finish();
  }

  function finish() {
    if (madeIds) ondone?.();
    onclose();
  }
</script>

{#if blockIds}
  <DeleteFilesDialog block_ids={blockIds} onclose={finish} />
{:else}
  <FormDialog {title} verb={blocks.next()} confirm={countThenAsk} save={block} onclose={goOn}>
    {#if videos === 'pasted'}
      <Field label={blocks.addresses()} hint={blocks.addressesHint()} multiline rows={8} required bind:value={typed} />
    {:else if videos === 'author'}
      <Field label={blocks.authorField()} hint={blocks.authorHint()} autocomplete="off" required bind:value={typed} />
      {#if !isAddress}
        <Select
          label={terms.platform()}
          values={PLATFORMS}
          name={(value) => platforms[value]()}
          bind:value={platform}
        />
      {/if}
    {:else if only?.author_id && only.platform}
      <Options legend={blocks.scope()}>
        <label><input type="radio" name="scope" value={false} bind:group={takesAuthor} />{blocks.onlyVideo()}</label>
        <label>
          <input type="radio" name="scope" value={true} bind:group={takesAuthor} />
          {blocks.wholeAuthor({ author: only.author ?? only.author_id })}
        </label>
      </Options>
    {/if}
    <Field label={blocks.reason()} hint={blocks.reasonHint()} maxlength={1000} required bind:value={reason} />
    <label class="small"><input type="checkbox" bind:checked={deletesFiles} /> {blocks.alsoDelete()}</label>
  </FormDialog>
{/if}

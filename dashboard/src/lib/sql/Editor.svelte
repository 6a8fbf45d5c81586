<!-- @component The SQL editor. Tab accepts a completion and otherwise leaves, so the keyboard is never trapped. -->
<script lang="ts">
  import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
  import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
  import { bracketMatching } from '@codemirror/language';
  import { Compartment } from '@codemirror/state';
  import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
  import { onMount } from 'svelte';
  import type { SqlSchema } from '$core/contracts/sql';
  import { locale } from '$lib/i18n/locale';
  import { sql } from '$lib/messages/sql';
  import { sqlLanguage } from './language';

  let { text = $bindable(), views, onrun }: { text: string; views: SqlSchema['views']; onrun: () => void } = $props();

  const worded = new Compartment();
  let parent = $state<HTMLElement>();
  let view = $state.raw<EditorView>();

  export function insert(name: string) {
    view?.dispatch(view.state.replaceSelection(name));
    view?.focus();
  }

  function run() {
    onrun();
    return true;
  }

  onMount(() => {
    view = new EditorView({
      parent,
      doc: text,
      extensions: [
        keymap.of([
          { key: 'Ctrl-Enter', run },
          { key: 'Meta-Enter', run },
          { key: 'Tab', run: acceptCompletion },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        lineNumbers(),
        history(),
        closeBrackets(),
        bracketMatching(),
        autocompletion({ icons: false }),
        worded.of([]),
        EditorView.lineWrapping,
        EditorView.updateListener.of(({ docChanged, state }) => void (docChanged && (text = state.doc.toString()))),
      ],
    });
    return () => view?.destroy();
  });

  $effect(() => {
    const extensions = [
      sqlLanguage(views, locale.current),
      placeholder(sql.placeholder()),
      EditorView.contentAttributes.of({ 'aria-label': sql.editor(), tabindex: '0' }),
    ];
    view?.dispatch({ effects: worded.reconfigure(extensions) });
  });

  $effect(() => {
    if (!view || text === view.state.doc.toString()) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  });
</script>

<div bind:this={parent}></div>

<style>
  div :global {
    .cm-editor {
      height: 15rem;
      min-height: 6rem;
      overflow: hidden;
      border: 1px solid var(--border-strong);
      border-radius: var(--radius-small);
      resize: vertical;
    }
    .cm-editor.cm-focused {
      outline: 2px solid var(--accent);
      outline-offset: -1px;
    }
    .cm-editor .cm-scroller {
      font: var(--text-small) / 1.6 var(--font-code);
    }
    .cm-editor .cm-content {
      padding: 8px 0;
      caret-color: var(--text);
    }
    .cm-editor .cm-gutters {
      padding-inline: 4px;
      border: 0;
      background: var(--page);
      color: var(--muted);
    }
    .cm-editor .cm-placeholder {
      color: var(--muted);
    }
    .cm-editor .cm-tooltip {
      border: 1px solid var(--border);
      border-radius: var(--radius-small);
      background: var(--surface);
      font-size: var(--text-small);
      box-shadow: var(--shadow-raised);
    }
    .cm-editor .cm-tooltip-autocomplete ul li[aria-selected] {
      background: var(--accent-soft);
      color: var(--accent);
    }
  }
</style>

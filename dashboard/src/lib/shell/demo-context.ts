import { createContext } from 'svelte';
import type { Demo } from '$core/contracts/demo';
import type { Resource } from '$lib/api/resource.svelte';

/** The state of the sample data, which the shell reads once for every page. */
export const [getDemo, setDemo] = createContext<Resource<Demo>>();

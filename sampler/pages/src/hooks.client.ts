import { addRefusals } from '$lib/api/describe-error';
import { product } from '$lib/product';
import { samplerRefusals, samplerShell } from '$sampler/messages/shell';

export function init(): void {
  addRefusals(samplerRefusals);
  product.name = samplerShell.product;
}

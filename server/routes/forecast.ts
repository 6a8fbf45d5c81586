import { forecastAll, forecastPackage } from '../../budget/forecast/forecast.ts';
import { readSavings } from '../../budget/forecast/savings.ts';
import { packageParams } from '../../core/contracts/common.ts';
import { forecastSchema, packageForecastSchema, savingsQuery, savingsSchema } from '../../core/contracts/forecast.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Budget'];
const config = { access: 'read' } as const;

export function forecastRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/platforms/forecast',
    {
      config,
      schema: {
        tags,
        summary: 'The tasks due on each of the next 30 days, against the budgets',
        description: 'Sample packages are left out.',
        response: { 200: forecastSchema },
      },
    },
    () => forecastAll(context),
  );

  api.get(
    '/strategy-packages/:package_id/forecast',
    {
      config,
      schema: {
        tags,
        summary: "A package's tasks on each of the next 30 days, and what publishing its draft would change",
        params: packageParams,
        response: { 200: packageForecastSchema },
      },
    },
    ({ params }) => forecastPackage(context, params.package_id),
  );

  api.get(
    '/strategy-packages/:package_id/savings',
    {
      config,
      schema: {
        tags,
        summary: 'The tasks that a package used on past days, against crawling daily',
        description: 'The difference is measured. How much of it the ladder caused is an estimate.',
        params: packageParams,
        querystring: savingsQuery,
        response: { 200: savingsSchema },
      },
    },
    ({ params, query }) => readSavings(context, params.package_id, query),
  );
}

/** The name in the logo and in every page's title. An app other than the dashboard sets its own before it starts. */
export const product = { name: (): string => 'crawlbook' };

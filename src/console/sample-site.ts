/** Where the server's browsers find the sample clinic, if it runs one. */
export const sampleSite = (): string | undefined =>
  document.querySelector<HTMLMetaElement>('meta[name="sample-site"]')?.content || undefined;

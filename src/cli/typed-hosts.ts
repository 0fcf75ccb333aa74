const WITH_SCHEME = /https?:\/\/(?:[^\s/@]+@)?[\w.:[\]-]+/gi;
const BARE_AND_LOCAL = /(?<![\w./@-])(?:localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]+\])(?::\d+)?(?![\w-]|\.\w)/gi;

/** The `host:port` of each address in what the user typed. Their own command may reach those, even if private. */
export function typedHosts(texts: readonly string[]): string[] {
  const text = texts.join("\n");
  const bare = [...text.matchAll(BARE_AND_LOCAL)].map(([host]) => `http://${host}`);
  const addresses = [...(text.match(WITH_SCHEME) ?? []), ...bare];
  const hosts = addresses.flatMap((address) => {
    const url = URL.parse(address.replace(/[.:]+$/, ""));
    if (!url) return [];
    return (url.port ? [url.port] : ["80", "443"]).map((port) => `${url.hostname}:${port}`);
  });
  return [...new Set(hosts)];
}

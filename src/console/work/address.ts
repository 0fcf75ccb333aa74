/** An address or a name that only a private network has. Those seldom have a certificate. */
const LOCAL_HOST = /^(?:[\d.]+|\[.*\]|[^.]+|.*\.(?:localhost|local))$/;

/** People leave the scheme out, so it is chosen as an address bar does. */
export function startUrl(typed: string | undefined): string | undefined {
  const text = typed?.trim();
  if (!text || /^([a-z]+:\/\/|\{\{)/i.test(text)) return text || undefined;
  const { hostname = "", port = "" } = URL.parse(`http://${text}`) ?? {};
  const isSecure = port ? port.endsWith("443") : !LOCAL_HOST.test(hostname);
  return `${isSecure ? "https" : "http"}://${text}`;
}

/** The hosts of some typed addresses, but for those that a value decides. */
export function hostsOf(...typed: string[]): string[] {
  const hosts = typed.flatMap((each) => URL.parse(startUrl(each) ?? "")?.hostname ?? []);
  return [...new Set(hosts)].filter((host) => /^[\w.:[\]-]+$/.test(host));
}

const MAX_WORDS = 4;

/** A var's name for a label: "First name *" gives first_name. */
export function nameFor(label: string, fallback: string): string {
  const spaced = label.replace(/\(.*?\)/g, " ").replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  const words = (/[\p{L}\p{N}]/u.test(spaced) ? spaced : label).toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const name = words.slice(0, MAX_WORDS).join("_").replace(/\p{M}/gu, "").slice(0, 60);
  return name || fallback;
}

/** The name, or with a number if it has been given out. It counts as given out from now on. */
export function takeName(taken: Set<string>, wanted: string): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`;
  taken.add(name);
  return name;
}

/** What code reads in a task, in English and Chinese. Each hint adds a check or saves a step; none removes a check. */
export interface TaskHints {
  /** Where the task says to start, before substitution. */
  entryUrl?: string;
  urls: string[];
  /** The task says that the work must go through its entry address. */
  throughPortal: boolean;
  /** How many things it asks for, as in "two papers". */
  count?: number;
  /** From a flat prohibition such as "do not submit it": controls of that name are refused. */
  forbiddenVerbs: string[];
  forbidsDownloads: boolean;
  wantsDownload: boolean;
  /** It orders a change. Heeded only if the planner gives no brief. */
  ordersChange: boolean;
}

const URLS = /https?:\/\/[^\s"'<>“”‘’「」（），。；、！？\p{Script=Han}]+/gu;
const QUOTED = /"[^"]*"|“[^“”]*”|「[^「」]*」|‘[^‘’]*’/g;
const LEADS_TO_URL =
  /(?:^|\b(?:go to|open|visit|at|on|from|via|through|using|use|in|portal|gateway)|打开|访问|进入|通过|从|在|入口)[\s:："“(（]*$/i;
const PORTAL =
  /\b(?:portal|gateway|intranet|(?:via|through)\s+(?:the\s+)?(?:library|https?:))|门户|入口|网关|内网|通过\s*(?:图书馆|https?:)/i;
const PROHIBITION =
  /(?:\b(?:do not|don['’]?t|never|must not|mustn['’]t|should not|without|no need to|avoid|no(?= (?:\w+ )?download))\s(?!\s*(?:forget|stop|finish|leave without))|(?:不要|不得|不许|不准|不用|不能|不需要?|无需|请勿|切勿|禁止|严禁|(?<![分特识区类级性个])别|不(?=下载))(?!忘))(?:(?!\b(?:and then|then|but|just|only)\b|然后|但|只)[^.,;!?\n，。；！？])*/gi;
const FLAT_PROHIBITION =
  /^(?:do not|don['’]?t|never|不要|请勿|别)\s*(submit|send|save|delete|pay|buy|order|publish|提交|发送|保存|删除|支付|购买|发布)(?:\s*(?:it|them|anything|the form|表单|任何.*))?$/i;
const CLAUSE_START = String.raw`(?:^|[.,;:!?\n]|\b(?:and|then|please|also|now|(?:want|like|need|forget|sure) to)\b)[^\S\n]*`;
const ordering = (verbs: string): RegExp => new RegExp(`${CLAUSE_START}(?:${verbs})\\b`, "i");

const CHANGES = ordering(
  "submit|register|sign (?:\\w+ )?up|create|add(?! up)|save|send|post|publish|delete|remove|update|change|rename|book|" +
    "order(?! (?:them|by|\\d))|buy|purchase|pay|place|cancel|subscribe|unsubscribe|enrol+|apply|transfer|redeem|join",
);
const CHANGES_CHINESE =
  /提交|注册|登记|创建|新建|添加|保存|发送|发布|删除|修改|更新|预订|预约|下单|购买|支付|取消|订阅|报名/;
const DOWNLOADS = ordering("download");

const NUMERALS = ["one一", "two二两", "three三", "four四", "five五", "six六", "seven七", "eight八", "nine九", "ten十"];
const COUNT =
  /\b(?:find|get|list|extract|collect|download|open|return|give me|first|top|last|latest)\s+(?:the\s+)?(\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten)\s+(?!of\b|or\b|pages?\b|days?\b|weeks?\b|months?\b|years?\b)[a-z]|(?<![第\d十每这那])(\d{1,3}|[一二两三四五六七八九十])\s*(?:篇|条|本|份|个(?!月))/i;

function countIn(text: string): number | undefined {
  const [, english, chinese] = text.match(COUNT) ?? [];
  const word = (english ?? chinese)?.toLowerCase();
  if (word === undefined) return undefined;
  return /\d/.test(word) ? Number(word) : NUMERALS.findIndex((forms) => forms.includes(word)) + 1;
}

/** Drops the punctuation that ends a sentence, and a bracket that the address did not open. */
function trimUrl(url: string): string {
  const trimmed = url.replace(/(?<![.,;:!?])[.,;:!?]+$/, "");
  return trimmed.includes("(") ? trimmed : trimmed.replace(/(?<!\))\)+$/, "");
}

export function readHints(task = ""): TaskHints {
  const found = [...task.matchAll(URLS)];
  const entry = found.find(({ index }) => LEADS_TO_URL.test(task.slice(Math.max(0, index - 40), index)));
  // Quoted text is a value or a name, not an order.
  const unquoted = task.replace(QUOTED, '""');
  const prose = unquoted.replace(URLS, (url) => `http:${url.slice(trimUrl(url).length)}`);
  const prohibitions = [...prose.matchAll(PROHIBITION)].map(([clause]) => clause.trim());
  const orders = prose.replace(PROHIBITION, "");
  const forbidsDownloads = prohibitions.some((clause) => /download|下载/i.test(clause));
  return {
    entryUrl: entry && trimUrl(entry[0]),
    urls: found.map(([url]) => trimUrl(url)),
    throughPortal: PORTAL.test(prose),
    count: countIn(orders),
    forbiddenVerbs: prohibitions.flatMap((clause) => clause.match(FLAT_PROHIBITION)?.[1]?.toLowerCase() ?? []),
    forbidsDownloads,
    wantsDownload: !forbidsDownloads && (DOWNLOADS.test(orders) || /下载(?!量|次数|链接|地址)/.test(orders)),
    ordersChange: CHANGES.test(orders) || CHANGES_CHINESE.test(orders),
  };
}

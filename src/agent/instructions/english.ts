import type { Language } from "./meanings.ts";

const PAGE = "[the|this] [current|whole|entire|full] page";
const NEW_TAB = "[a] new (tab|window)";
const INTO = "(in|into|inside|in to)";
const DIALOG = "[the] (dialog|alert|prompt|confirm|confirmation) [dialog|box]";
const TEXT = "[the (text|message|words|heading|confirmation)] <shown> [text|message|heading]";
const APPEARS = "(appears|shows [up]|is (visible|shown|displayed|present)) [on the page]";
const WAIT = "wait [(up to|at most) <duration>]";
const UNTIL = `[(until|till) (${TEXT} [${APPEARS}]|you (see|find|reach) ${TEXT})|to [the] <literal> [button|link|field|section|heading|text]]`;
const AT = "(at|[at|on] [the] (point|position|coordinates)) <point>";
const HOLDING = "[while] holding [down] [the] <held> [key|keys] [down]";
const scrolling = (way: string): string[] => [
  `scroll [${PAGE}|[in|inside] <named>] ${way} ${UNTIL}`,
  `scroll ${way} (${PAGE}|(in|inside) <named>) ${UNTIL}`,
];
const scrollingTo = (end: string): string[] => [`scroll [<named>] ${end} [of (${PAGE}|<named>)]`];

export const ENGLISH: Language = {
  joints: "and|then|&&",
  openers: "please|first|second|third|next|now|also|finally|lastly|afterwards|after that|(steps|do the following) :",
  rules: {
    goto: ["((go|navigate|browse|head) to|goto|open [up]|visit|load) [the] [page|site|website|url] [at] <url>"],
    back: ["(go|navigate) back [(a|one) page|to the previous page]", "(go|return) to the previous page"],
    forward: ["(go|navigate) forward [(a|one) page]"],
    reload: [`(reload|refresh) [${PAGE}]`],
    openTab: [`open ${NEW_TAB} [(at|with|to|on) <url>]`, `(open|go to|visit) <url> in ${NEW_TAB}`],
    focusTab: ["((switch|go|return) [back] to|focus) (tab <nth>|the <nth> [browser] tab)"],
    closeTab: ["close [the|this] [current] tab", "close (tab <nth>|the <nth> tab)"],
    click: [
      "(click|left-click|left click|tap) [on] ~ <target>",
      "<heldClick> [on] <target>",
      `click [on] <target> ${HOLDING}`,
      "hold [down] [the] <held> [key|keys] and click [on] <target>",
      "(press|hit|push) [on] ~ <pressable>",
      "(follow|select|choose) <clickable>",
      "(open|go to|switch to|select) <pageTab>",
      "open <openable>",
      "expand ~ <named>",
      "click [on] <quoted> to (expand|open) it",
    ],
    doubleClick: ["(double-click|double click|doubleclick) [on] <target>"],
    rightClick: ["(right-click|right click) [on] <target>"],
    middleClick: ["(middle-click|middle click) [on] <target>"],
    clickAt: [`(click|tap) ${AT} [${HOLDING}]`, `<heldClick> ${AT}`],
    doubleClickAt: [`(double-click|double click|doubleclick) ${AT}`],
    rightClickAt: [`(right-click|right click) ${AT}`],
    middleClickAt: [`(middle-click|middle click) ${AT}`],
    hoverAt: [
      `hover [over] ${AT}`,
      "(hover over|move the (mouse|pointer|cursor) to) [[the] (point|position|coordinates)] <point>",
    ],
    dragPath: ["(drag [the (mouse|pointer|cursor)]|draw [a (line|path|stroke)]) (from|through|along) <path>"],
    hover: ["(hover [over|on]|mouse over|move the (mouse|pointer|cursor) (to|over|onto)) <target>"],
    fill: [
      "(fill [in|out]|populate) ~ <target> (with|:|=) [the (text|value)] <value>",
      `(type [in]|enter|input|fill [in]) ~ [the (text|value)] <value> ${INTO} <target>`,
      "(type [in]|enter|input|fill in) ~ <value> (as the <target>|for <named>)",
      // People put the value on either side of "as", so only the quotes can tell which it is.
      "(type [in]|enter|input|fill [in]) (<literal> as <unquoted>|<unquoted> as <literal>)",
      `(write|put|insert|paste) ~ <literal> ${INTO} <named>`,
      "(in|into|for) <named> [,] (type|enter|input|fill in) <value>",
      "set ~ [the value of] <named> to <value>",
      "(change|update) <field> to <value>",
      "(clear|empty) ~ (<quoted>|<field>)",
    ],
    type: ["(type [in]|enter) [the text] <literal>"],
    press: ["(press|hit|push) [the] <certainKey>", "(press|hit|push) [the] (<key> key|key <key>)"],
    select: [
      "(select|choose|pick) ~ [[the] options|[the] option] <options> (in|from|for|under|as the) <target>",
      "(select|choose|pick) the <options> option (in|from|for|under) <target>",
      "(in|from|for|under) <named> [,] (select|choose|pick) <options>",
    ],
    check: [
      "tick ~ <target>",
      "check ~ <named>",
      "(select|choose|mark|enable) <toggle>",
      "(turn|switch|toggle) (on <named>|<named> on)",
    ],
    uncheck: [
      "(untick|uncheck) ~ <target>",
      "(deselect|unselect|clear|disable) <toggle>",
      "(turn|switch|toggle) (off <named>|<named> off)",
    ],
    drag: ["drag [and drop] <target> (to|onto|into|on|over|and drop it (on|onto|in|into)) <to>"],
    scroll: [`scroll [${PAGE}|[in|inside] <named>] ${UNTIL}`],
    scrollDown: scrolling("down"),
    scrollUp: scrolling("up"),
    scrollLeft: scrolling("[to the] left"),
    scrollRight: scrolling("[to the] right"),
    scrollToTop: scrollingTo("[back] [up] to [the] top"),
    scrollToBottom: scrollingTo("[down] to [the] (bottom|end)"),
    upload: ["(upload|attach) [[the] (file|files)] <files> (to|in|into|as|using|with|for) <target>"],
    waitForText: [
      `${WAIT} for ~ ${TEXT} [to (appear|show [up]|be (visible|shown|displayed))]`,
      `${WAIT} (until|till) (${TEXT} [${APPEARS}]|(you see|the page (says|shows|contains)) ${TEXT})`,
      `(verify|check|confirm|ensure|assert|make sure) [that] (${TEXT} ${APPEARS}|(you see|the page (says|shows|contains)) ${TEXT})`,
      "(expect [to see]|you should see) [the text] <literal>",
    ],
    waitUntilGone: [
      `${WAIT} for ${TEXT} to (disappear|vanish|go away|be (gone|hidden))`,
      `${WAIT} (until|till) ${TEXT} (disappears|vanishes|goes away|is (gone|hidden))`,
    ],
    waitForUrl: ["wait (for|until|till) [the] (url|address) [to (contain|include|be)|contains|includes|is] <part>"],
    pause: [
      "(wait|pause|sleep) [for] <duration>",
      "wait (for the page to (load|finish loading)|(until|till) the page (loads|(has|is) loaded))",
    ],
    readTable: [
      "(read|get|extract) [the|this] [whole] (table|list|rows|cards) (on|from|across|over|through) (every page|each page|all [the|its] pages) [(by|using|with) <clickable>]",
    ],
    read: [
      `read [${PAGE} [text|content|contents]|[the|this] (table|list|text|content|contents|article|document|pdf) [(on|of) ${PAGE}]]`,
      `(get|extract|read) the (text|content|contents) of (${PAGE}|<named>)`,
      "read <named>",
    ],
    find: [
      `(find|locate|look for) [the text] <literal> on ${PAGE}`,
      "find (the text <literal>|<quotedText>)",
      `search ${PAGE} for <literal>`,
    ],
    download: [
      "download [[the] file [at|from|behind]|from] (<url>|<clickable>|<quoted>)",
      `download (${PAGE}|this (pdf|file|document))`,
    ],
    screenshot: [`[take|capture|grab|save|make] [a] (screenshot|screen shot) [of ${PAGE}]`, `screenshot ${PAGE}`],
    pdf: [`(save|print|export) [${PAGE}] (as|to) [a] pdf`],
    accept: [`(accept|confirm) ${DIALOG}`, `(answer|accept) ${DIALOG} with <literal>`],
    dismiss: [`(dismiss|cancel|decline|reject) ${DIALOG}`],
  },
};

import type { Language } from "./meanings.ts";

const PAGE = "[当前|这个|本|整个] (页面|网页|页)";
const IN = "[中|里|里面|内|上|处]";
const WRITE = "(输入|填写|填入|填上|键入|写入|填)";
const CHOOSE = "(选择|选中|选取|选)";
const TAB = "(标签页|标签|窗口)";
const DIALOG = "(对话框|弹窗|确认框|提示框)";
const WAIT = "(等待|等到|等|直到)";
const SCROLL = "(滚动|滑动|翻)";
const UNTIL = "[[,] (直到|到|至) [出现|看到] <literal> [出现]]";
const atPoint = (verb: string): string[] => [`${verb} [坐标|位置] <point>`, `在 [坐标|位置] <point> [处] ${verb}`];
const scrolling = (way: string): string[] => [`[(在|将|把) <named> ${IN}] (向|往) ${way} ${SCROLL} [${PAGE}] ${UNTIL}`];
const scrollingTo = (end: string): string[] => [`[(将|把) (${PAGE}|<named>)] ${SCROLL} (到|至) [${PAGE}] ${end}`];

export const CHINESE: Language = {
  joints: "然后|接着|随后|之后|后|并且|并|再|和|、",
  openers: "请|首先|先|其次|接下来|最后|步骤 :",
  rules: {
    goto: ["(打开|访问|前往|进入|转到|跳转到|导航到|浏览|去) [网址|网站|网页|页面] [:] <url> [页面|网站]"],
    back: ["后退 [一页]", "(返回|回到|退回) [到] 上一 (页|个页面)", "返回"],
    forward: ["前进 [一页|到下一页]"],
    reload: [`(刷新|重新加载) [一下] [${PAGE}]`],
    openTab: [`(打开 [一个] 新 [的]|新建 [一个]|新开 [一个]) ${TAB}`, `在新 [的] ${TAB} ${IN} (打开|访问) <url>`],
    focusTab: [`(切换|转|回) (到|至) 第 <nth> 个 ${TAB}`],
    closeTab: [`(关闭|关掉) [当前|这个|第 <nth> 个] ${TAB}`],
    click: [
      "(点击|单击|点一下|点按) [一下] ~ <target>",
      "按住 <held> [键] [并] (点击|单击) <target>",
      "(点|点开|展开) <named>",
      "(按|按下) <pressable>",
      "(打开|切换到) <pageTab>",
      "打开 <openable>",
    ],
    doubleClick: ["双击 <target>"],
    rightClick: ["(右键 (点击|单击)|右击) <target>", "右键 <named>"],
    middleClick: ["中键 (点击|单击) <target>"],
    clickAt: atPoint("[按住 <held> [键]] (点击|单击)"),
    doubleClickAt: atPoint("双击"),
    rightClickAt: atPoint("(右键 (点击|单击)|右击)"),
    middleClickAt: atPoint("中键 (点击|单击)"),
    hoverAt: [...atPoint("悬停 [在|到|于]"), "[将|把] 鼠标 (悬停在|移到|移动到|移至) [坐标|位置] <point> [处]"],
    dragPath: ["(从|沿|沿着) <path> [拖动|拖拽|画线]"],
    hover: [
      `[[将|把] 鼠标] (悬停 [在|到|于]|悬浮在) <target> ${IN}`,
      `[将|把] 鼠标 (移到|移动到|移至) <target> ${IN}`,
      `在 <target> ${IN} 悬停`,
    ],
    fill: [
      `(在|往|向) <target> ${IN} [,] ${WRITE} [:] <value>`,
      `<quoted> ${IN} ${WRITE} [为] <value>`,
      "(填写|设置) <target> (为|:) <value>",
      `(将|把) <target> (填写|填|设置|设) (为|成) <value>`,
      "(将|把) <quoted> (改|修改) (为|成) <value>",
      `(将|把) <value> (填入|填到|填写到|输入到|输入|写入) <target> ${IN}`,
      `(输入|填写) <value> (到|至) <target> ${IN}`,
      "(清空|清除) (<quoted>|<field>)",
    ],
    type: ["(输入|键入) <literal>"],
    press: ["(按|按下|敲) [一下] (<certainKey>|<key> 键)", "回车"],
    select: [
      `(在|从) <target> ${IN} [,] ${CHOOSE} <options>`,
      `<quoted> ${IN} ${CHOOSE} [为] <options>`,
      `(将|把) <target> ${CHOOSE} (为|成) <options>`,
      `${CHOOSE} <target> (为|中的|里的) <options>`,
    ],
    check: ["(勾选|勾上) ~ <target>", "(选中|开启) <named>", "(选择|打开) <toggle>"],
    uncheck: ["取消 (勾选|选中) ~ <target>", "关闭 <toggle>"],
    drag: [`(将|把) <target> (拖|拖动|拖拽|拖放) (到|至) <to> ${IN}`, `(拖动|拖拽) <target> (到|至) <to> ${IN}`],
    scroll: [`[在 <named> ${IN}] 滚动 [${PAGE}] ${UNTIL}`],
    scrollDown: scrolling("下"),
    scrollUp: scrolling("上"),
    scrollLeft: scrolling("左"),
    scrollRight: scrolling("右"),
    scrollToTop: scrollingTo("(顶部|顶端)"),
    scrollToBottom: scrollingTo("(底部|底端|底)"),
    upload: [
      `上传 [文件] <files> (到|至) <target> ${IN}`,
      `(将|把) [文件] <files> 上传 (到|至) <target> ${IN}`,
      `在 <target> ${IN} 上传 [文件] <files>`,
    ],
    waitForText: [
      `${WAIT} [${PAGE} [上]] [出现|显示|看到] [文本|文字] <literal> [出现|显示]`,
      `${WAIT} ((出现|显示) <value>|<value> 出现)`,
      `(确认|验证|检查) [${PAGE} [上]] (出现|显示|包含) [了] <literal>`,
    ],
    waitUntilGone: [`${WAIT} <value> 消失`],
    waitForUrl: [`${WAIT} (网址|地址|url) (包含|变为|变成) <part>`],
    pause: ["(等待|等|暂停) <duration>", `(等待|等) ${PAGE} 加载 [完成|完毕|完]`],
    readTable: ["(读取|提取) (每一页|每页|所有页|所有页面) [上] [的] (表格|列表)"],
    read: [`(读取|阅读|读) [${PAGE} [上|中] [的]] [内容|文本|文字|表格|列表]`, "(读取|阅读) <quoted> [的内容]"],
    find: [`在 ${PAGE} ${IN} (查找|搜索|寻找) <literal>`, "查找 [文本|文字] <quotedText>"],
    download: ["下载 [文件] (<url>|<clickable>|<quoted>)", "下载 (当前|这个) (文件|文档|pdf)"],
    screenshot: [`[(给|对) ${PAGE}] (截图|截屏|截个图|截一张图)`, `截取 (屏幕|${PAGE})`],
    pdf: [`[(将|把) ${PAGE}] (保存|另存|导出|打印) [${PAGE}] [为|成] pdf`],
    accept: [`(接受|确认) ${DIALOG}`, `在 ${DIALOG} ${IN} 回答 <literal>`],
    dismiss: [`(取消|拒绝) ${DIALOG}`],
  },
};

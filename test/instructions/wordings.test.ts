import { expect, test } from "bun:test";
import { parseInstructions } from "../../src/agent/instructions/parse.ts";

const quoted = (name, more) => ({ name, ...more });
const bare = (name, more) => ({ name, exact: true, ...more });
const click = (target, more) => ({ type: "click", target, ...more });
const fill = (target, value) => ({ type: "fill", target, value });
const select = (target, option) => ({ type: "select", target, option });
const check = (target, checked = true) => ({ type: "check", target, checked });
const goto = (url) => ({ type: "goto", url });
const wait = (fields) => ({ type: "wait", ...fields });
const scroll = (fields) => ({ type: "scroll", ...fields });
const press = (key) => ({ type: "press", key });

/** Wordings parted by " | ", then the actions that each must give. */
const WORDINGS = [
  [
    'go to https://a.test/x?b=1,2. | Open "https://a.test/x?b=1,2" | 打开https://a.test/x?b=1,2。',
    goto("https://a.test/x?b=1,2"),
  ],
  ["visit example.com | please navigate to the site example.com | 访问 example.com", goto("https://example.com")],
  ["open localhost:8080/a", goto("http://localhost:8080/a")],
  ["go to {{base}}/item/{{id}}", goto("{{base}}/item/{{id}}")],
  ["go back | Go back to the previous page | 返回上一页 | 后退", { type: "back" }],
  ["go forward | 前进", { type: "forward" }],
  ["reload | Refresh the page. | 刷新页面", { type: "reload" }],
  [
    "open http://a.test in a new tab | 在新标签页中打开 http://a.test",
    { type: "tab", op: "open", url: "http://a.test" },
  ],
  ["switch to tab 2 | go to the second tab | 切换到第二个标签页", { type: "tab", op: "focus", index: 1 }],
  ["close the tab | close this tab | 关闭当前标签页", { type: "tab", op: "close" }],
  [
    "click \"Go\" | Click on 'Go' | tap “Go” | press ‘Go’ | click `Go` | click «Go» | 点击「Go」 | 单击【Go】 | 按“Go”",
    click(quoted("Go")),
  ],
  [
    "press the Submit button | click Submit button | hit the button labelled Submit | 点击Submit按钮",
    click(bare("Submit", { role: "button" })),
  ],
  ["click Sign in | press Sign in | Click on Sign in, please", click(bare("Sign in"))],
  ["click Add to cart", click(bare("Add to cart"))],
  ["click Next | Next, click Next. | Click Next!", click(bare("Next"))],
  ["点击提交 | 请点击一下提交。", click(bare("提交"))],
  ['click "Delete all"', click(quoted("Delete all"))],
  ['follow the "Help" link | click the link "Help" | 点击“Help”链接', click(quoted("Help", { role: "link" }))],
  [
    'click "Edit" next to "INV-7" | click "Edit" in the INV-7 row | click "Edit" in the row containing "INV-7" | 点击“INV-7”所在行的“Edit”',
    click(quoted("Edit", { near: "INV-7" })),
  ],
  ['click the second "Edit" | 点击第2个“Edit”', click(quoted("Edit", { nth: 1 }))],
  ['double-click "A" | double click on "A" | 双击“A”', click(quoted("A"), { count: 2 })],
  ['right-click "A" | 右键点击“A”', click(quoted("A"), { button: "right" })],
  ["click at 10, 20 | click at (10,20) | 点击坐标（10，20）", { type: "click_at", x: 10, y: 20 }],
  ["Click button ONE | click the button ONE.", click(bare("ONE", { role: "button" }))],
  ["click Link Accounts", click(bare("Link Accounts"))],
  [
    'ctrl-click "A" | Control+click on "A" | click "A" while holding Ctrl | hold Ctrl and click "A" | 按住 Ctrl 键点击“A”',
    click(quoted("A"), { modifiers: ["Control"] }),
  ],
  ["ctrl+shift+click at 1, 2", { type: "click_at", x: 1, y: 2, modifiers: ["Control", "Shift"] }],
  ["double-click at 10, 20 | 双击坐标（10，20）", { type: "click_at", x: 10, y: 20, count: 2 }],
  ["right click at (10,20) | 在坐标（10，20）处右键点击", { type: "click_at", x: 10, y: 20, button: "right" }],
  ["hover at 10, 20 | move the mouse to (10, 20) | 将鼠标移到坐标（10，20）", { type: "hover_at", x: 10, y: 20 }],
  [
    "drag from 1, 2 to 3, 4 to 5, 6 | draw a line through (1, 2), (3, 4) and (5, 6) | drag from (1,2) through (3,4) to (5,6) | 从（1，2）经过（3，4）拖到（5，6）",
    { type: "drag_path", points: [1, 3, 5].map((x) => ({ x, y: x + 1 })) },
  ],
  ['hover over "Menu" | 将鼠标悬停在“Menu”上', { type: "hover", target: quoted("Menu") }],
  [
    'type Ana into First name | Fill in First name with Ana | enter Ana in the First name field | set First name to Ana | In First name, type Ana | enter "Ana" as First name | enter First name as "Ana" | enter Ana as the First name',
    fill(bare("First name"), "Ana"),
  ],
  ["enter 1990-04-12 in Date of birth", fill(bare("Date of birth"), "1990-04-12")],
  ["fill Email with ana@a.test. | type ana@a.test in the Email box", fill(bare("Email"), "ana@a.test")],
  ["type hello world into the search box", fill(bare("search"), "hello world")],
  ["fill Surname with O'Brien | fill Surname with 'O'Brien'", fill(bare("Surname"), "O'Brien")],
  ['fill "Name" with {{ full name }} | 在“Name”中输入{{ full name }}', fill(quoted("Name"), "{{ full name }}")],
  [
    'fill "Note" with "say \\"hi\\", then click X" | fill “Note” with “say "hi", then click X”',
    fill(quoted("Note"), 'say "hi", then click X'),
  ],
  ['clear "Note" | fill "Note" with "" | 清空“Note”', fill(quoted("Note"), "")],
  [
    "在“姓名”中输入“安娜” | 在“姓名”输入框里填写安娜 | 把“安娜”填入“姓名” | 将“姓名”设置为“安娜” | “姓名”填“安娜” | 输入“安娜”到“姓名”",
    fill(quoted("姓名"), "安娜"),
  ],
  ["在姓名中输入安娜 | 在姓名栏填写“安娜”", fill(bare("姓名"), "安娜")],
  ['type "abc" | 输入“abc”', { type: "type", text: "abc" }],
  ['press Enter | hit the return key | press "Enter" | 按回车键 | 按下 Enter', press("Enter")],
  ["press Ctrl+A | press control + A", press("Control+A")],
  ["press the Delete key", press("Delete")],
  [
    'choose O- from Blood type | select O- in the Blood type dropdown | pick "O-" for Blood type | set the Blood type dropdown to O-',
    select(bare("Blood type"), "O-"),
  ],
  ["在性别中选择女 | 从性别下拉框里选择“女”", select(bare("性别"), "女")],
  ['select "A", "B", and "C" in "L" | 在“L”中选择“A”、“B”和“C”', select(quoted("L"), ["A", "B", "C"])],
  [
    "tick Remember me | check Remember me | check the Remember me box | turn on Remember me",
    check(bare("Remember me")),
  ],
  ["tick I agree to the terms", check(bare("I agree to the terms"))],
  ["select the Express radio button", check(bare("Express", { role: "radio" }))],
  ['uncheck "News" | untick "News" | 取消勾选“News”', check(quoted("News"), false)],
  [
    'drag "A" to "B" | drag "A" and drop it on "B" | 把“A”拖到“B”',
    { type: "drag", target: quoted("A"), to: quoted("B") },
  ],
  ["scroll down | scroll down the page | 向下滚动", scroll({ direction: "down" })],
  ["scroll to the bottom of the page | 滚动到页面底部", scroll({ direction: "bottom" })],
  ['scroll to "End" | scroll until "End" appears | 滚动直到出现“End”', scroll({ until: "End" })],
  ['scroll "List" down until you see "Z"', scroll({ target: quoted("List"), direction: "down", until: "Z" })],
  [
    'upload a.pdf and "b c.txt" to "CV" | 上传“a.pdf”和“b c.txt”到“CV”',
    { type: "upload", target: quoted("CV"), files: ["a.pdf", "b c.txt"] },
  ],
  [
    'wait for "Thank you" | wait for Thank you | wait until "Thank you" appears | verify that the page says "Thank you" | 等待“Thank you”出现',
    wait({ text: "Thank you" }),
  ],
  ['wait up to 30 seconds for "Done"', wait({ text: "Done", timeoutMs: 30_000 })],
  ['wait for "Busy" to disappear | wait until "Busy" is gone | 等待“Busy”消失', wait({ gone: "Busy" })],
  ["wait for the URL to contain /done | 等待网址包含“/done”", wait({ url: "/done" })],
  ["wait 2 seconds | wait for 2s | pause 2000 ms | wait two seconds | 等待2秒 | 等两秒钟", wait({ ms: 2000 })],
  ["read the page | read the table | 读取表格 | 读取页面内容", { type: "read" }],
  ['read the "Orders" table | get the text of "Orders" | 读取“Orders”', { type: "read", target: quoted("Orders") }],
  ['find "Total" | search the page for "Total" | 查找“Total”', { type: "find", text: "Total" }],
  ['download "Invoice 7" | 下载“Invoice 7”', { type: "download", target: quoted("Invoice 7") }],
  ['download http://a.test/a.pdf | download "http://a.test/a.pdf"', { type: "download", url: "http://a.test/a.pdf" }],
  ["take a screenshot | screenshot | 截图", { type: "screenshot" }],
  ["save the page as a PDF | print to PDF | 将页面保存为PDF", { type: "pdf" }],
  [
    'click "Delete" and accept the confirmation | 点击“Delete”并确认对话框',
    click(quoted("Delete"), { dialog: { accept: true } }),
  ],
  [
    "go to http://a.test/t and read the table | 打开 http://a.test/t 并读取表格",
    goto("http://a.test/t"),
    { type: "read" },
  ],
  [
    "在“姓名”中输入“安娜”，然后点击“提交” | 1、在“姓名”中输入“安娜”\n2、点击“提交” | 先在“姓名”中输入“安娜”后点击“提交”。",
    fill(quoted("姓名"), "安娜"),
    click(quoted("提交")),
  ],
  [
    "1. Fill Qty with 2\n2. Click Save | 1) fill Qty with 2 2) click Save | Steps:\n- Fill Qty with 2.\r\n- Click Save. | Step 1: fill Qty with 2\nStep 2: click Save | First, fill Qty with 2; after that, click Save | fill Qty with 2 -> click Save",
    fill(bare("Qty"), "2"),
    click(bare("Save")),
  ],
  [
    "fill First name with Ana and Last name with Silva | type Ana into First name, Silva into Last name",
    fill(bare("First name"), "Ana"),
    fill(bare("Last name"), "Silva"),
  ],
  ['tick "A" and "B" | 勾选“A”和“B”', check(quoted("A")), check(quoted("B"))],
  [
    'Fill "First name" with {{firstName}}, select "Female" in "Gender", click "Submit", then wait for "Thank you"',
    fill(quoted("First name"), "{{firstName}}"),
    select(quoted("Gender"), "Female"),
    click(quoted("Submit")),
    wait({ text: "Thank you" }),
  ],
];

test.each(WORDINGS.flatMap(([tasks, ...actions]) => tasks.split(" | ").map((task) => [task, actions])))(
  "%j",
  (task, actions) => expect(parseInstructions(task)).toEqual(actions),
);

const NOT_LITERAL = `
  find the cheapest flight | sign in and export the invoices | open the second result | fill in the form
  download last month's invoices | click the first result | click the cheapest one | click on the product
  click "Buy" unless it is sold out | click "Buy" if it is under 10 | do not click "Buy" | don't click Buy
  click all "Delete" buttons | click every link | tick all the boxes | click Accept all | click "A" or "B"
  click Save and Close | click it | click the red button | click the button | click "Next" twice | click the last "Edit"
  fill Email with my email | type a random name into Name | enter today's date in Date | fill the form with test data
  enter username in the Username field | fill Name with {{name}} reversed | fill Company with Acme Inc.
  fill Email with a@a.test and pay with PayPal | fill Name with Ana before saving | write poem in Notes
  select flights from London | choose Depot 137 from the list | select "Gender" as "Female" | select "Express"
  fill in "Name" as "Ana" | switch to the new tab | fill Message with Hello!
  click the text field | type "a" into the text box | click on the lime colored box | click the teal box | drag from 1, 2
  press Delete | check out | check the price | search for "shoes" | open {{product}} | open report.pdf | go to checkout
  change the customer number to C-1 | read the reviews and summarise them | wait for the results | download statement 052
  click "Save | click "Save" and | click "" | accept the dialog | wait 999 minutes | drag Add to cart to Bin | and
  找到最便宜的航班 | 点击第一个结果 | 如果有库存就点击“购买” | 不要点击“删除” | 点击所有“删除”按钮 | 按价格排序
  在“姓名”中输入我的名字 | 下载上个月的发票 | 填写表单 | 登录并导出发票 | 点击最新文章 | 输入用户名和密码
`;

test.each(NOT_LITERAL.trim().split(/ \| |\n +/))("%j is left to the model", (task) =>
  expect(parseInstructions(task)).toBeUndefined(),
);

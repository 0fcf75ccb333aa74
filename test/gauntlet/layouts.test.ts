import { describe, expect, test } from "bun:test";
import { servePages } from "../support/browser.ts";
import { check, click, fill, named, playSnippet, select, tells } from "./play-snippet.ts";
import { reusedTabs } from "./tabs.ts";

const openTabs = reusedTabs();
const play = (page: object) => playSnippet(openTabs, page);

const rows = (row: (name: string) => string) => ["Ana", "Bo", "Cy"].map(row).join("");
const sendAll = `<button onclick="report($$('input').map((i) => i.type == 'checkbox' ? i.checked : i.value).join())">Go</button>`;
const editBo = { actions: [click("Edit", { near: "Bo" })], report: "Bo" };
const fillBoth = { actions: [fill("First", "x"), fill("Last", "y"), click("Go")], report: "x,y" };
const checkMiddle = { actions: [check("Text me"), click("Go")], report: "false,true,false" };
const proceed = click("Proceed to page");
const wall = (inner: string) => `<button onclick="report(window.c)">Proceed to page</button>
  <div id=w style="position:fixed;inset:0">${inner.replaceAll("<button", '<button onclick="c=this.textContent;w.remove()"')}</div>`;

describe("near finds the record that a person would", () => {
  test.each(
    Object.entries({
      "a flat grid": {
        html: `<div style="display:grid;grid-template-columns:1fr 1fr 100px">${["Ana", "Bo", "Cy"].map((n) => `<span>${n}</span><span>${n}@x.org</span><button onclick="report('${n}')">Edit</button>`).join("")}</div>`,
        actions: [click("Edit", { near: "Bo" })],
        report: "Bo",
      },
      "a flat grid with its buttons first": {
        html: `<div style="display:grid;grid-template-columns:80px 1fr">${["Ana", "Bo", "Cy"].map((n) => `<button onclick="report('${n}')">Edit</button><span>${n}</span>`).join("")}</div>`,
        actions: [click("Edit", { near: "Bo" })],
        report: "Bo",
      },
      "one line, each button before its name": {
        html: rows((n) => `<button ${tells(n)}>Edit</button> ${n} `),
        ...editBo,
      },
      "a line of titles over a line of buttons": {
        html: `<div style="display:grid;grid-template-columns:1fr 1fr 1fr">${rows((n) => `<b>${n}</b>`)}${"<p>text</p>".repeat(3)}${rows((n) => `<button ${tells(n)}>Edit</button>`)}</div>`,
        ...editBo,
      },
      "a column's header": {
        html: `<table><tr><th></th><th>Basic</th><th>Pro</th><th>Team</th></tr><tr><td>Price</td><td>1</td><td>2</td><td>3</td></tr><tr><td></td>${["Basic", "Pro", "Team"].map((n) => `<td><button onclick="report('${n}')">Choose</button>`).join("")}</table>`,
        actions: [click("Choose", { near: "Pro" })],
        report: "Pro",
      },
      "tall cards": {
        html: ["Oak", "Elm"]
          .map(
            (n) =>
              `<div class=c style="border:1px solid"><div><b>${n}</b></div><div style="height:700px">picture</div><div><button onclick="report('${n}')">Buy</button></div></div>`,
          )
          .join(""),
        actions: [click("Buy", { near: "Elm" })],
        report: "Elm",
      },
      "a frozen column in a table of its own": {
        html: `<div style="display:flex"><table>${rows((n) => `<tr style="height:40px"><td>${n}`)}</table><table>${rows((n) => `<tr style="height:40px"><td>x<td><button ${tells(n)}>Edit</button>`)}</table></div>`,
        ...editBo,
      },
      "a frozen column of an ARIA grid": {
        html: `<div role=grid style="display:flex"><div>${rows((n) => `<div role=row style="height:40px"><div role=gridcell>${n}</div></div>`)}</div><div>${rows((n) => `<div role=row style="height:40px"><div role=gridcell><button ${tells(n)}>Edit</button></div></div>`)}</div></div>`,
        ...editBo,
      },
      "a title across the table": {
        html: `<table>${rows((n) => `<tr><td colspan=2><b>${n}</b><tr><td>details<td><button ${tells(n)}>Edit</button>`)}</table>`,
        ...editBo,
      },
      "a cell that spans rows": {
        html: `<table>${rows((n) => `<tr><td rowspan=2>${n}<td>a<td><button>View</button><tr><td>b<td><button ${tells(n)}>Edit</button>`)}</table>`,
        ...editBo,
      },
      "a tree": {
        html: `<ul><li>Ana <button ${tells("Ana")}>Edit</button><ul><li>Bo <button ${tells("Bo")}>Edit</button><ul><li>Cy <button ${tells("Cy")}>Edit</button></ul></ul></ul>`,
        ...editBo,
      },
      "a heading outside the frame": {
        html: `<section><h2>Billing</h2><iframe src="{{other}}/fn.html?b"></iframe></section><section><h2>Shipping</h2><iframe src="{{other}}/fn.html?s"></iframe></section>`,
        more: { fn: `<label>Zip <input oninput="report(location.search+this.value)"></label>` },
        actions: [fill("Zip", "123", { near: "Shipping" })],
        report: "?s123",
      },
      "the slide that is on show": {
        html: `<div style="width:300px;overflow:hidden"><div style="display:flex;transform:translateX(-300px)">${[0, 1, 2].map((i) => `<div style="flex:0 0 300px" ${i === 1 ? "" : "aria-hidden=true"}><button ${tells(i)}>Next</button></div>`).join("")}</div></div>`,
        actions: [click("Next")],
        report: "1",
      },
      "not a menu that is parked off the screen": {
        html: `<nav style="position:fixed;width:200px;transform:translateX(-100%);left:0"><a href=# ${tells(0)}>Pricing</a></nav><nav style="position:fixed;top:100%"><a href=# ${tells(0)}>Pricing</a></nav><a href=#p ${tells(1)}>Pricing</a>`,
        actions: [click("Pricing")],
        report: "1",
      },
    }),
  )("%s", (_, page) => play(page));
});

describe("near never takes a neighbour's control", () => {
  test.each(
    Object.entries({
      "in a flat grid": {
        html: `<div style="display:grid;grid-template-columns:1fr 1fr"><span>Ana</span><button ${tells(1)}>Edit</button><span>Bo</span><span>locked</span><span>Cy</span><button ${tells(3)}>Edit</button></div>`,
        actions: [click("Edit", { near: "Bo" }, { timeoutMs: 300 })],
        error: "target_not_found",
      },
      "in a flat list": {
        html: `<div><p>Ana</p><button ${tells(1)}>Edit</button><p>Bo</p><p>Cy</p><button ${tells(3)}>Edit</button></div>`,
        actions: [click("Edit", { near: "Bo" }, { timeoutMs: 300 })],
        error: "target_not_found",
      },
      "where one row alone has it": {
        html: `<div><div class=r>Ana <button ${tells(1)}>Edit</button></div><div class=r>Bo</div></div>`,
        actions: [click("Edit", { near: "Bo" }, { timeoutMs: 300 })],
        error: "target_not_found",
      },
    }),
  )("%s", (_, page) => play(page));
});

describe("a control answers to the label that a person sees", () => {
  test.each(
    Object.entries({
      "drawn in the field": {
        html: `<div style="position:relative"><input id=a style="height:40px"><span style="position:absolute;left:5px;top:10px">Company</span></div><div style="position:relative"><input id=b style="height:40px"><span style="position:absolute;left:5px;top:10px">Role</span></div><button onclick="report([a.value,b.value])">Go</button>`,
        actions: [fill("Company", "x"), fill("Role", "y"), click("Go")],
        report: ["x", "y"],
      },
      "placed by coordinates": {
        html: `<input id=b style="position:absolute;left:120px;top:60px"><input id=a style="position:absolute;left:120px;top:20px"><span style="position:absolute;left:10px;top:20px">User</span><span style="position:absolute;left:10px;top:60px">Team</span><button style="margin-top:120px" onclick="report([a.value,b.value])">Go</button>`,
        actions: [fill("User", "x"), fill("Team", "y"), click("Go")],
        report: ["x", "y"],
      },
      "in the row above": {
        html: `<table><tr><td>First</td><td>Last</td></tr><tr><td><input id=a></td><td><input id=b></td></tr></table><button onclick="report([a.value,b.value])">Go</button>`,
        actions: [fill("First", "x"), fill("Last", "y"), click("Go")],
        report: ["x", "y"],
      },
      "in the line above": {
        html: `<div style="display:flex;gap:9px"><b style="width:150px">First</b><b>Last</b></div><div style="display:flex;gap:9px"><input style="width:142px"><input></div>${sendAll}`,
        ...fillBoth,
      },
      "below the field": {
        html: `<div style="display:flex"><div><input><br><small>First</small></div><div><input><br><small>Last</small></div></div>${sendAll}`,
        ...fillBoth,
      },
      "after the field": {
        html: `<input> First<br><input> Last<br><input> Town<br>${sendAll}`,
        actions: [fill("First", "x"), fill("Last", "y"), fill("Town", "z"), click("Go")],
        report: "x,y,z",
      },
      "after the field, in paragraphs": {
        html: `<h2>You</h2><p><input> First<p><input> Last<p>${sendAll}`,
        ...fillBoth,
      },
      "with small print between": {
        html: `<div>First</div><input><div><small>As in passport</small></div><div>Last</div><div><small>Family name only</small></div><input>${sendAll}`,
        ...fillBoth,
      },
      "with ids that were copied": {
        html: `<label for=a>First</label><input id=a><label for=a>Last</label><input id=a>${sendAll}`,
        ...fillBoth,
      },
      "before a checkbox": {
        html: `Email me <input type=checkbox> Text me <input type=checkbox> Call me <input type=checkbox>${sendAll}`,
        ...checkMiddle,
      },
      "before a checkbox, on lines": {
        html: `Email me <input type=checkbox><br>Text me <input type=checkbox><br>Call me <input type=checkbox><br>${sendAll}`,
        ...checkMiddle,
      },
      "before a checkbox, in a grid": {
        html: `<div style="display:grid;grid-template-columns:200px 50px"><span>Email me</span><input type=checkbox><span>Text me</span><input type=checkbox><span>Call me</span><input type=checkbox></div>${sendAll}`,
        ...checkMiddle,
      },
      "after a radio": {
        html: ["Smoker?", "Pregnant?"]
          .map(
            (q, i) =>
              `<div><span>${q}</span> <input type=radio name=q${i} onchange="report('${q}y')">Yes <input type=radio name=q${i} onchange="report('${q}n')">No</div>`,
          )
          .join(""),
        actions: [check("No", true, { near: "Pregnant?" })],
        report: "Pregnant?n",
      },
      "beside a box with no role": {
        html:
          `<style>.b{display:inline-block;width:16px;height:16px;border:1px solid}.b.checked{background:#000}</style>` +
          ["Red", "Blue"]
            .map(
              (n) =>
                `<div class=opt><span class=b onclick="this.classList.toggle('checked');report('${n}')"></span> ${n}</div>`,
            )
            .join(""),
        actions: [click("Blue")],
        report: "Blue",
      },
      "written by a style sheet": {
        html: `<style>.s::before{content:"Save draft"}</style><button class=s ${tells(1)}></button><button ${tells(2)}>Send</button>`,
        actions: [click("Save draft")],
        report: "1",
      },
      "as the title of a thin shape": {
        html: `<svg width=400 height=200><g id=a style="cursor:pointer"><title>North</title><path d="M10 10H190V190H180V20H10Z"/></g><a href="#" onclick="report('l')"><text x=250 y=50>Legend</text></a></svg><script>a.addEventListener('click',()=>report('n'))</script>`,
        actions: [click("North")],
        report: "n",
      },
      "outside the field's frame": {
        html: `<div><label>Card number</label><div><iframe height=40 src="{{other}}/cf.html?n"></iframe></div></div><div><label>CVC</label><div><iframe height=40 src="{{other}}/cf.html?c"></iframe></div></div>`,
        more: { cf: `<input oninput="report(location.search+this.value)">` },
        actions: [fill("Card number", "42"), fill("CVC", "123")],
        report: "?c123",
      },
      "outside an editor's frame": {
        html: `<label for=f>Body</label><iframe id=f title="Body"></iframe><button onclick="report(f.contentDocument.body.innerText.trim())">Save</button><script>f.contentDocument.designMode='on';f.contentDocument.body.innerHTML='<p>old</p>'</script>`,
        actions: [fill("Body", "héllo\nworld"), click("Save")],
        report: "héllo\n\nworld",
      },
    }),
  )("%s", (_, page) => play(page));
});

describe("an action reaches what is awkward", () => {
  test.each(
    Object.entries({
      "a frame that loads late": {
        html: `<div style="height:9000px"></div><iframe loading=lazy src="{{other}}/lf.html"></iframe>`,
        more: { lf: `<button onclick="report(1)">Subscribe</button>` },
        actions: [click("Subscribe")],
        report: 1,
      },
      "a tall frame in a pane": {
        html: `<div style="height:200px;overflow:auto"><div style="height:900px"></div><iframe style="height:1500px" src="{{other}}/fs.html"></iframe></div><div style="position:fixed;top:0;height:80px;width:100%;background:#eee">bar</div>`,
        more: { fs: `<div style="height:1000px"></div><button ${tells(1)}>Deep</button>` },
        actions: [click("Deep")],
        report: "1",
      },
      "a button under a sticky column": {
        html: `<div style="overflow:auto;width:500px"><table style="width:3000px"><tr><td style="position:sticky;left:0;background:#fff;width:300px">Row</td><td style="width:50px"><button onclick="report(window.x)">First</button></td><td></td><td style="width:60px"><button onclick="x=1">Last</button></td></tr></table></div>`,
        actions: [click("Last"), click("First")],
        report: 1,
      },
      "a row that moves by its handle": {
        html: `<ul id=u style="user-select:none">${["A one", "B two", "C three"].map((t) => `<li style="height:40px"><i class=handle style="cursor:grab">⠿</i> ${t}</li>`).join("")}</ul><script>let d;u.onpointerdown=e=>{if(e.target.matches('.handle'))d=e.target.parentNode};u.onpointerup=e=>{if(d){e.target.closest('li').after(d);report($$('li').map(l=>l.textContent[2]).join(''))}}</script>`,
        actions: [{ type: "drag", target: named("A one"), to: named("C three") }],
        report: "BCA",
      },
      "a dropdown whose input is unseen, and whose list draws its own scroll bar": {
        html: `<label for=i>Size</label><div id=c style="width:200px;height:30px"><input id=i role=combobox readonly style="opacity:0"></div>
          <div id=l hidden style="height:60px;overflow:hidden"><div id=v style="height:2000px;position:relative"></div></div>
          <script>const draw = () => { const top = l.scrollTop / 20 | 0;
            v.innerHTML = [0, 1, 2].map((n) => '<div role=option style="position:absolute;top:' + (top + n) * 20 + 'px">S' + (top + n) + '</div>').join('') };
          c.onclick = () => { l.hidden = false; draw() }; l.onscroll = draw; l.onwheel = () => {};
          v.onclick = ({ target }) => { l.hidden = true; report(i.value = target.textContent) }</script>`,
        actions: [select("Size", "S17")],
        report: "S17",
      },
      "a cookie notice that stays open under its settings": {
        html: `<button onclick="report(window.c)">Proceed to page</button>
          <div id=w style="position:fixed;inset:0">We use cookies <button>Accept all</button><button onclick="d.showModal()">Manage preferences</button></div>
          <dialog id=d class=cookie-modal>Services on this website <button onclick="c='no';d.close();w.remove()">I decline</button></dialog>`,
        actions: [proceed],
        report: "no",
      },
      "options in a slot": {
        html: `<x-s label="Colour"><x-o>Red</x-o><x-o>Blue</x-o></x-s><script>customElements.define('x-s',class extends HTMLElement{constructor(){super();const r=this.attachShadow({mode:'closed'});r.innerHTML='<span id=l>Colour</span><div role=combobox tabindex=0 aria-labelledby=l>Pick</div><div role=listbox hidden><slot></slot></div>';const c=r.children[1],b=r.children[2];c.onclick=()=>b.hidden=false;b.onclick=e=>{c.textContent=e.target.textContent;b.hidden=true;report(c.textContent)}}});customElements.define('x-o',class extends HTMLElement{constructor(){super();this.attachInternals().role='option';this.style.display='block'}})</script>`,
        actions: [select("Colour", "Blue")],
        report: "Blue",
      },
      "a select that the page styles": {
        html: `<style>select,::picker(select){appearance:base-select}</style><label>Pet <select onchange="report(this.value)"><button><selectedcontent></selectedcontent></button><option>Cat<option>Dog</select></label>`,
        actions: [select("Pet", "Dog")],
        report: "Dog",
      },
      "a field that takes over its input": {
        html: `<label>Plate <input id=q></label><script>q.addEventListener('beforeinput',e=>{if(e.data){e.preventDefault();q.setRangeText(e.data.replace(/\\D/g,''),q.selectionStart,q.selectionEnd,'end');window.model=q.value}})</script><button onclick="report(model)">Go</button>`,
        actions: [fill("Plate", "4455"), click("Go")],
        report: "4455",
      },
      "a page that collects keys": {
        html: `<label>Pin <input id=p></label><script>let m='';document.addEventListener('keypress',e=>m+=e.key)</script><button onclick="report(m)">Go</button>`,
        actions: [fill("Pin", "1234"), click("Go")],
        report: "1234",
      },
      "a mask with a dialling code": {
        html: `<label>Phone <input id=p></label><script>p.oninput=()=>{const d=p.value.replace(/^\\+1/,'').replace(/\\D/g,'');p.value='+1 ('+d.slice(0,3)+') '+d.slice(3,6)+'-'+d.slice(6,10)}</script>${sendAll}`,
        actions: [fill("Phone", "4155550123"), click("Go")],
        report: "+1 (415) 555-0123",
      },
      "a terse cookie notice": {
        html: wall(`Cookies help us.<button>I do not accept</button><button>I accept</button>`),
        actions: [proceed],
        report: "I do not accept",
      },
      "a download with an accent in its name": {
        html: `<button onclick="setTimeout(()=>{const a=document.createElement('a');a.href='data:text/csv,a';a.download='r é.csv';a.click()},1800)">Export</button>`,
        actions: [{ type: "download", target: named("Export") }],
        file: "r é.csv",
      },
    }),
  )("%s", (_, page) => play(page));
});

describe("settling waits", () => {
  test.each(
    Object.entries({
      "for an idle callback": {
        html: `<button id=b>Load</button><p id=o></p><script>const w=new Worker(URL.createObjectURL(new Blob(['onmessage=()=>setTimeout(()=>postMessage(1),100)'])));b.onclick=()=>{const x=new XMLHttpRequest;x.open('GET','/slow?ms=400');x.onload=()=>requestIdleCallback(()=>requestAnimationFrame(()=>setTimeout(()=>o.textContent='Loaded 7',200)));x.send()};setInterval(()=>fetch('/slow?ms=300'),200)</script>`,
        actions: [click("Load")],
        after: ["Loaded 7"],
      },
      "for a scheduled task and a database": {
        html: `<button id=b>Ask</button><p id=o></p><script>b.onclick=async()=>{await scheduler.postTask(()=>0,{delay:300});await new Promise(r=>{const q=indexedDB.open('a');q.onsuccess=r});o.textContent='Ready 7'}</script>`,
        actions: [click("Ask")],
        after: ["Ready 7"],
      },
      "for a fade in a shadow root": {
        html: `<button id=b>Run</button><div id=h></div><script>h.attachShadow({ mode: "closed" }).append(p = document.createElement("p"));
          p.textContent = "Working"; b.onclick = () => p.animate({ opacity: [1, 0.5] }, 400).finished.then(() => p.textContent = "Finished")</script>`,
        actions: [click("Run")],
        after: ["Finished"],
      },
      "for the end of a transition": {
        html: `<style>#s{width:10px;height:5px;background:red;transition:width .4s}</style><div id=s></div><button id=b>Run</button><p id=o></p><script>b.onclick=()=>s.style.width='300px';s.ontransitionend=()=>o.textContent='Finished'</script>`,
        actions: [click("Run")],
        after: ["Finished"],
      },
    }),
  )("%s", (_, page) => play(page));
});

test("text that is scaled, filtered or pushed away is not shown", async () => {
  const styles = ["filter:opacity(0)", "scale:0", "position:relative;left:-9999px", "transform:translateX(-9999px)"];
  using site = servePages({ "/": `<p>Seen</p>${styles.map((style) => `<p style="${style}">Unseen</p>`).join("")}` });
  await using page = await openTabs();
  await page.must(site.goto());
  expect(await page.see("full")).toBe("Seen");
});

test("a wait is not met from inside a word or a number, and the page can be looked at meanwhile", async () => {
  using site = servePages({ "/": "<p>Order 71 was unsuccessful</p><p><b>Status</b><i>Declined</i></p>" });
  await using page = await openTabs();
  await page.must(site.goto(), { type: "wait", text: "declined" }, { type: "wait", text: "Order 71 was unsucc" });
  for (const text of ["successful", "Order 7"])
    expect((await page.fails({ type: "wait", text, timeoutMs: 50 })).code).toBe("timeout");

  const stop = new AbortController();
  const waiting = page.act({ type: "wait", ms: 60_000 }, { signal: stop.signal }).catch(() => "stopped");
  expect(await page.see()).toContain("Order 71");
  stop.abort();
  expect(await waiting).toBe("stopped");
});

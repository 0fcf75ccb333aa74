import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";
import ace from "ace-builds";
import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/javascript/javascript.js";

app.innerHTML = `<h3>Query</h3><div id="query" style="height:150px;width:600px"></div>
  <label for="script">Script</label><textarea id="script">let old = 1;</textarea><h3>Letter</h3><div id="letter"></div>`;
const long = Array.from({ length: 300 }, (_, i) => `setting_${i + 1} = ${i * 3}`).join("\n");
const first = ace.edit(query, { value: long, useWorker: false });
const second = CodeMirror.fromTextArea(script, { lineNumbers: true, autoCloseBrackets: true });
const third = new Editor({ element: letter, extensions: [StarterKit], content: "<p>Old text</p>" });
window.state = () => ({ query: first.getValue(), script: second.getValue(), letter: third.getText({ blockSeparator: "\n" }) });

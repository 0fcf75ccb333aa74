import Arco from "@arco-design/web-vue";
import "@arco-design/web-vue/dist/arco.css";
import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";

const node = (label, children) => ({ label, title: label, value: label, key: label, children });
const tree = [node("Europe", [node("France", [node("Lyon"), node("Nice")]), node("Spain", [node("Vigo")])]), node("Asia", [node("Japan", [node("Kobe")])])];
const form = reactive({ tags: ["Red", "Teal"], city: "", office: "", due: "2030-01-15", code: "" });
window.state = () => form;
createApp({
  setup: () => ({ form, tree }),
  template: `<a-form :model="form" style="width:500px">
    <a-form-item label="Tags"><a-select v-model="form.tags" multiple :options="['Red', 'Green', 'Blue', 'Teal']" /></a-form-item>
    <a-form-item label="City"><a-cascader v-model="form.city" :options="tree" /></a-form-item>
    <a-form-item label="Office"><a-tree-select v-model="form.office" :data="tree" /></a-form-item>
    <a-form-item label="Due"><a-date-picker v-model="form.due" disabled-input /></a-form-item>
    <a-form-item label="Code"><a-verification-code v-model="form.code" /></a-form-item>
  </a-form>`,
}).use(Arco).mount("#app");

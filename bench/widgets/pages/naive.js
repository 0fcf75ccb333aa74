import naive from "naive-ui";
import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";

const node = (label, children) => ({ label, value: label, key: label, children });
const tree = [node("Europe", [node("France", [node("Lyon"), node("Nice")]), node("Spain", [node("Vigo")])]), node("Asia", [node("Japan", [node("Kobe")])])];
const form = reactive({ city: null, office: null, due: "2030-01-15" });
window.state = () => form;
createApp({
  setup: () => ({ form, tree }),
  template: `<n-form style="width:400px">
    <n-form-item label="City"><n-cascader v-model:value="form.city" :options="tree" check-strategy="child" /></n-form-item>
    <n-form-item label="Office"><n-tree-select v-model:value="form.office" :options="tree" /></n-form-item>
    <n-form-item label="Due"><n-date-picker v-model:formatted-value="form.due" value-format="yyyy-MM-dd" input-readonly /></n-form-item>
  </n-form>`,
}).use(naive).mount("#app");

import { QCheckbox, QSelect, Quasar } from "quasar/dist/quasar.client.js";
import "quasar/dist/quasar.prod.css";
import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";

const form = reactive({ tags: ["Red", "Teal"], member: null });
window.state = () => form;
createApp({
  setup: () => ({ form }),
  template: `<div style="width:400px">
    <q-select label="Tags" v-model="form.tags" multiple :options="['Red','Green','Blue','Teal']" />
    <q-checkbox label="Member" v-model="form.member" />
  </div>`,
}).use(Quasar, { components: { QCheckbox, QSelect } }).mount("#app");

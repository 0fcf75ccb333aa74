// A form of stock MUI and Radix widgets. It shows what it would send.
import * as Mui from "@mui/material";
import { Checkbox, Dialog, DropdownMenu, Select, Tabs } from "radix-ui";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const FRUIT = ["Apple", "Pineapple", "Pear", "Plum"];
const CITIES = ["Lisbon", "Oslo", "Oslo Airport", "Riga"];
const popup = { background: "white", border: "1px solid", padding: 8 };

function Order() {
  const [order, setOrder] = useState({ name: "", fruit: "", extras: ["Plum"], city: null, gift: false, boxes: 2 });
  const [sent, setSent] = useState("");
  const set = (field, value) => setOrder((before) => ({ ...before, [field]: value }));
  const dropdown = (label, field, multiple) => (
    <Mui.TextField
      select
      label={label}
      value={order[field]}
      slotProps={{ select: { multiple } }}
      onChange={(event) => set(field, event.target.value)}
    >
      {FRUIT.map((fruit) => (
        <Mui.MenuItem key={fruit} value={fruit}>
          {fruit}
        </Mui.MenuItem>
      ))}
    </Mui.TextField>
  );
  return (
    <Mui.Stack spacing={2} sx={{ width: 420 }}>
      <h1>Order</h1>
      <Mui.TextField
        label="Customer"
        required
        value={order.name}
        onChange={(event) => set("name", event.target.value)}
      />
      {dropdown("Fruit", "fruit", false)}
      {dropdown("Extras", "extras", true)}
      <Mui.Autocomplete
        options={CITIES}
        onChange={(_, city) => set("city", city)}
        renderInput={(input) => <Mui.TextField {...input} label="City" />}
      />
      <Mui.FormControlLabel label="Gift" control={<Mui.Switch onChange={(_, on) => set("gift", on)} />} />
      <Mui.Slider aria-label="Boxes" min={1} max={9} value={order.boxes} onChange={(_, boxes) => set("boxes", boxes)} />
      <Tabs.Root defaultValue="notes">
        <Tabs.List>
          <Tabs.Trigger value="notes">Notes</Tabs.Trigger>
          <Tabs.Trigger value="delivery">Delivery</Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content value="notes">No notes.</Tabs.Content>
        <Tabs.Content value="delivery">
          <Select.Root onValueChange={(day) => set("day", day)}>
            <Select.Trigger aria-label="Day">
              <Select.Value placeholder="Choose" />
            </Select.Trigger>
            <Select.Portal>
              <Select.Content style={popup}>
                <Select.Viewport>
                  {["Monday", "Friday"].map((day) => (
                    <Select.Item key={day} value={day}>
                      <Select.ItemText>{day}</Select.ItemText>
                    </Select.Item>
                  ))}
                </Select.Viewport>
              </Select.Content>
            </Select.Portal>
          </Select.Root>
          <Checkbox.Root id="ring" style={{ width: 20, height: 20 }} onCheckedChange={(on) => set("ring", on)} />
          <label htmlFor="ring">Ring the bell</label>
        </Tabs.Content>
      </Tabs.Root>
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>Priority</DropdownMenu.Trigger>
        <DropdownMenu.Content style={popup}>
          <DropdownMenu.Item onSelect={() => set("rush", true)}>Rush</DropdownMenu.Item>
        </DropdownMenu.Content>
      </DropdownMenu.Root>
      <Dialog.Root>
        <Dialog.Trigger asChild>
          <Mui.Button>Send</Mui.Button>
        </Dialog.Trigger>
        <Dialog.Content style={{ ...popup, position: "fixed", inset: "40%" }}>
          <Dialog.Title>Send this order?</Dialog.Title>
          <Dialog.Close onClick={() => setSent(Object.values(order).join(" / "))}>Send</Dialog.Close>
        </Dialog.Content>
      </Dialog.Root>
      <p>{sent}</p>
    </Mui.Stack>
  );
}

createRoot(document.getElementById("root")).render(<Order />);

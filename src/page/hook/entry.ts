import { followActivity } from "./activity.ts";
import { CHANNEL, send } from "./channel.ts";
import { standInForFilePickers } from "./file-pickers.ts";
import { reportInternals } from "./internals.ts";
import { reportStructure } from "./structure.ts";

function install(): void {
  const line = document.createTextNode("");
  const greet = (): void => send(window, new MouseEvent(CHANNEL.hello, { relatedTarget: line }));
  addEventListener(CHANNEL.again, (event) => {
    event.preventDefault();
    greet();
  });
  followActivity(line);
  reportStructure(line);
  reportInternals(line);
  standInForFilePickers();
  greet();
}

// A page of the user's own is joined anew for each task. The hook that it has by then greets the new page script.
const isFirst = dispatchEvent(new Event(CHANNEL.again, { cancelable: true }));
if (isFirst) install();

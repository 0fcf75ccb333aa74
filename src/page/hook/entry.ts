import { followActivity } from "./activity.ts";
import { CHANNEL, send } from "./channel.ts";
import { standInForFilePickers } from "./file-pickers.ts";
import { reportInternals } from "./internals.ts";
import { reportStructure } from "./structure.ts";

function install(): void {
  const channelNode = document.createTextNode("");
  const greet = (): void => send(window, new MouseEvent(CHANNEL.hello, { relatedTarget: channelNode }));
  addEventListener(CHANNEL.again, (event) => {
    event.preventDefault();
    greet();
  });
  followActivity(channelNode);
  reportStructure(channelNode);
  reportInternals(channelNode);
  standInForFilePickers();
  greet();
}

// A page of the user's own is joined anew for each task. The hook that it already has then connects to the new page script.
const isFirst = dispatchEvent(new Event(CHANNEL.again, { cancelable: true }));
if (isFirst) install();
